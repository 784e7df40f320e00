package cardring.model;

import cardring.engine.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Stands in for the ways of getting a Logger, so that it keeps the run's time and ends with it. */
public final class Logging {
    private final List<Logger> loggers = new ArrayList<>();

    private Logging() {
        LogManager.getLogManager().reset();
        Logger.getLogger("").addHandler(new ConsoleHandler());
    }

    public static Logger getLogger(String name) {
        return adopt(Logger.getLogger(name));
    }

    public static Logger getGlobal() {
        return adopt(Logger.getGlobal());
    }

    public static Logger getAnonymousLogger() {
        return adopt(Logger.getAnonymousLogger());
    }

    private static Logger adopt(Logger logger) {
        Process process = Process.current();
        if (process.logging == null) {
            process.logging = new Logging();
        }
        if (!process.logging.loggers.contains(logger)) {
            process.logging.loggers.add(logger);
            logger.setFilter(Logging::stamp);
        }
        return logger;
    }

    @SuppressWarnings("deprecation")
    private static boolean stamp(LogRecord record) {
        record.setInstant(Clocks.systemUTC().instant());
        record.setSequenceNumber(Process.current().nextNumber("record"));
        record.setThreadID((int) Threads.threadId(Task.current().thread));
        return true;
    }

    /** Closes every handler, as the JDK does when a program ends. */
    void close() {
        for (Logger logger : loggers) {
            for (Handler handler : logger.getHandlers()) {
                logger.removeHandler(handler);
                try {
                    handler.close();
                } catch (RuntimeException ignored) {
                    // As in the JDK.
                }
            }
            logger.setFilter(null);
            logger.setUseParentHandlers(true);
        }
        LogManager.getLogManager().reset();
    }
}
