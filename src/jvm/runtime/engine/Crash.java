package cardring.engine;

/** Decides whose fault an uncaught exception is. */
final class Crash {
    private Crash() {}

    static void handle(Task me, Throwable uncaught) {
        disownIfOurs(me, uncaught);
        Thread.UncaughtExceptionHandler handler = me.thread.getUncaughtExceptionHandler();
        if (handler instanceof ThreadGroup) {
            handler = Thread.getDefaultUncaughtExceptionHandler();
        }
        if (handler != null) {
            try {
                handler.uncaughtException(me.thread, uncaught);
            } catch (RuntimeException ignored) {
                // As in the JVM.
            }
        } else if (!uncaught.getClass().getName().equals("java.lang.ThreadDeath")) {
            me.scheduler.report.crash(me, uncaught);
        }
    }

    static void disownIfOurs(Task me, Throwable uncaught) {
        for (Throwable cause = uncaught; cause != null; cause = cause.getCause()) {
            if (mayBeOurs(cause)) {
                String name = cause.getClass().getSimpleName();
                throw me.scheduler.unsupported("it met an error that may be ours, " + name);
            }
        }
    }

    /** Rewriting can cause these, and stack and heap are not what they would be in a native run. */
    private static boolean mayBeOurs(Throwable cause) {
        return cause instanceof VirtualMachineError
                || cause instanceof LinkageError && !(cause instanceof ExceptionInInitializerError);
    }
}
