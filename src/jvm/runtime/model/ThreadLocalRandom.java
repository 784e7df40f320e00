package cardring.model;

import cardring.engine.Task;

/** Replaces the JDK's class. */
public final class ThreadLocalRandom extends SeededRandom {
    private static final long serialVersionUID = 1L;

    private ThreadLocalRandom() {}

    public static ThreadLocalRandom current() {
        return new ThreadLocalRandom();
    }

    /** The JDK's queues use this to decide how long to spin. */
    public static int nextSecondarySeed() {
        return (int) Task.current().entropy() | 1;
    }

    /** A fork-join pool finds a thread's queue by this, which must not be 0. */
    public static int getProbe() {
        return Task.current().probe;
    }

    public static int advanceProbe(int probe) {
        localInit();
        return getProbe();
    }

    public static void localInit() {
        Task me = Task.current();
        me.probe = (int) me.entropy() | 1 << 30;
    }

    // Random itself has these only from Java 17.

    public int nextInt(int origin, int bound) {
        return (int) nextLong(origin, bound);
    }

    public long nextLong(long bound) {
        return nextLong(0, bound);
    }

    public long nextLong(long origin, long bound) {
        checkRange(origin < bound);
        return origin + Long.remainderUnsigned(nextLong(), bound - origin);
    }

    public double nextDouble(double bound) {
        return nextDouble(0, bound);
    }

    public double nextDouble(double origin, double bound) {
        checkRange(origin < bound);
        return origin + nextDouble() * (bound - origin);
    }

    private static void checkRange(boolean isInOrder) {
        if (!isInOrder) {
            throw new IllegalArgumentException("bound must be greater than origin");
        }
    }
}
