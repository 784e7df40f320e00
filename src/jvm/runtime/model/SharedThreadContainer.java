package cardring.model;

/** Replaces the JDK's class, through which pools start their threads from Java 19 on. */
public final class SharedThreadContainer {
    private SharedThreadContainer() {}

    public static SharedThreadContainer create(String name) {
        return new SharedThreadContainer();
    }

    public void start(Thread thread) {
        thread.start();
    }

    public void close() {}
}
