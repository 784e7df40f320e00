package cardring.model;

import cardring.engine.Task;

/** Stands in for the JDK's private methods, in the copies of its classes. */
public final class Internals {
    private Internals() {}

    public static void park(Object unsafe, boolean isAbsolute, long time) {
        if (isAbsolute) {
            LockSupport.parkUntil(time);
        } else {
            LockSupport.parkNanos(time == 0 ? Task.NEVER : time);
        }
    }

    /** The JDK's classes only count down their time limits by it. */
    public static long nanoTime() {
        return Task.current().readClock();
    }

    public static void unpark(Object unsafe, Object thread) {
        LockSupport.unpark((Thread) thread);
    }

    public static Thread currentCarrierThread(Object access) {
        return Threads.currentThread();
    }

    /** The real pool must go on serving the real JDK. */
    public static void setJavaUtilConcurrentFJPAccess(Object access) {}

    public static void eraseThreadLocals(Object thread) {}

    public static void setInheritedAccessControlContext(Object thread, Object context) {}
}
