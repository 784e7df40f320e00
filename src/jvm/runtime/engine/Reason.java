package cardring.engine;

/** What a blocked thread waits for. They go by position in the history. */
public enum Reason {
    MONITOR,
    LOCK,
    INITIALISER,
    NOTIFY,
    SIGNAL,
    ELEMENT,
    ROOM,
    PERMIT,
    BARRIER,
    LATCH,
    UNPARK,
    INPUT,
    SLEEP,
    TASK,
    JOIN,
    WORK;

    boolean isForLock() {
        return compareTo(INITIALISER) <= 0;
    }
}
