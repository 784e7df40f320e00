package cardring.model;

import cardring.engine.Task;
import java.io.PrintStream;
import java.io.PrintWriter;

/** Stands in for printf, whose text the scheduler would otherwise never see whole. */
public final class Printing {
    private Printing() {}

    public static PrintStream printf(PrintStream out, String format, Object[] arguments) {
        out.print(text(format, arguments));
        return out;
    }

    public static PrintStream format(PrintStream out, String format, Object[] arguments) {
        return printf(out, format, arguments);
    }

    /** An empty format flushes a writer that flushes itself, as this one would have. */
    public static PrintWriter printf(PrintWriter out, String format, Object[] arguments) {
        out.print(text(format, arguments));
        return out.format("");
    }

    public static PrintWriter format(PrintWriter out, String format, Object[] arguments) {
        return printf(out, format, arguments);
    }

    private static String text(String format, Object[] arguments) {
        String text = String.format(format, arguments);
        Task.current().composed(text);
        return text;
    }
}
