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
    WORK,
    /** A timer of the library's waits for its next task. To the history, that is a sleep. */
    TIMER;

    boolean isSleep() {
        return this == SLEEP || this == TIMER;
    }

    boolean isForLock() {
        return compareTo(INITIALISER) <= 0;
    }
}
