package cardring.model;

import java.io.BufferedReader;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;

/** Replaces the JDK's class, over the run's standard streams. */
public final class Console {
    Console() {}

    public String readLine() {
        try {
            return new BufferedReader(new InputStreamReader(System.in)).readLine();
        } catch (IOException problem) {
            throw new IOError(problem);
        }
    }

    public String readLine(String format, Object... arguments) {
        return printf(format, arguments).readLine();
    }

    public Console printf(String format, Object... arguments) {
        System.out.printf(format, arguments);
        return this;
    }
}
