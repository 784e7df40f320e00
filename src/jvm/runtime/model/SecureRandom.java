package cardring.model;

/** Replaces the JDK's class. Its numbers follow from the schedule's seed, as all chance does. */
public class SecureRandom extends SeededRandom {
    private static final long serialVersionUID = 1L;

    public SecureRandom() {}

    public static SecureRandom getInstanceStrong() {
        return new SecureRandom();
    }
}
