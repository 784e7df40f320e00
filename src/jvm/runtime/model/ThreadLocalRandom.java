package cardring.model;

/** Replaces the JDK's class. */
public final class ThreadLocalRandom extends SeededRandom {
    private static final long serialVersionUID = 1L;

    public ThreadLocalRandom() {}

    public static ThreadLocalRandom current() {
        return new ThreadLocalRandom();
    }

    /** Random itself has this only from Java 17. */
    public int nextInt(int origin, int bound) {
        return origin + nextInt(bound - origin);
    }
}
