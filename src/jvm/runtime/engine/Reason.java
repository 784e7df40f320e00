package cardring.engine;

/** What a blocked thread waits for. The report names these in lower case. */
public enum Reason {
    MONITOR,
    LOCK,
    NOTIFY,
    SIGNAL,
    JOIN,
    SLEEP,
    ELEMENT,
    ROOM,
    PERMIT,
    LATCH,
    BARRIER,
    UNPARK,
    TASK,
    WORK,
    INPUT;

    boolean isForLock() {
        return this == MONITOR || this == LOCK;
    }
}
