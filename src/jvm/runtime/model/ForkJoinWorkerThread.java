package cardring.model;

/** Replaces the JDK's class, about which its queues ask before they spin. No thread is one. */
public final class ForkJoinWorkerThread extends Thread {
    private ForkJoinWorkerThread() {}

    public static boolean hasKnownQueuedWork() {
        return false;
    }
}
