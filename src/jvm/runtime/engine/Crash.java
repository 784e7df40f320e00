package cardring.engine;

/** Decides whose fault an uncaught exception is. */
public final class Crash {
    /** The group of the program's main thread, which an exception reaches if none handles it. */
    public static final ThreadGroup GROUP = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable uncaught) {
            if (thread instanceof Carrier || Thread.getDefaultUncaughtExceptionHandler() != null) {
                super.uncaughtException(thread, uncaught);
            } else if (!uncaught.getClass().getName().equals("java.lang.ThreadDeath")) {
                Task me = Task.current();
                me.scheduler.report.crash(me, uncaught);
            }
        }
    };

    private Crash() {}

    static void handle(Task me, Throwable uncaught) {
        disownIfOurs(me, uncaught);
        ThreadGroup group = me.thread.getThreadGroup();
        Thread.UncaughtExceptionHandler handler = me.thread.getUncaughtExceptionHandler();
        // A pool's threads may be in a group of the JDK's, outside the program's.
        boolean isOutside = handler == group && !GROUP.parentOf(group);
        try {
            (isOutside ? GROUP : handler).uncaughtException(me.thread, uncaught);
        } catch (Carrier.Abort over) {
            throw over;
        } catch (RuntimeException | Error ignored) {
            // As in the JVM.
        }
    }

    static void disownIfOurs(Task me, Throwable uncaught) {
        for (Throwable cause = uncaught; cause != null; cause = cause.getCause()) {
            if (mayBeOurs(cause)) {
                String name = cause.getClass().getSimpleName();
                throw me.scheduler.unsupported("it met an error that may be ours (" + name + ")");
            }
        }
    }

    /** Rewriting can cause these, and stack and heap are not what they would be in a native run. */
    private static boolean mayBeOurs(Throwable cause) {
        return cause instanceof VirtualMachineError
                || cause instanceof LinkageError && !(cause instanceof ExceptionInInitializerError)
                || cause instanceof RuntimeException && isThrownByUs(cause);
    }

    /** The engine throws only what a monitor would, and a model throws all but a failed cast. */
    private static boolean isThrownByUs(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String type = frame.getClassName();
            if (type.startsWith("cardring.engine.")) {
                return !(thrown instanceof IllegalMonitorStateException)
                        && !frame.getMethodName().equals("live");
            } else if (type.startsWith("cardring.model.")) {
                return thrown instanceof ClassCastException;
            } else if (!type.startsWith("java.") && !type.startsWith("jdk.")
                    || frame.getMethodName().equals("requireNonNull")) {
                return false;
            }
        }
        return false;
    }
}
