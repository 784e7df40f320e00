package cardring.engine;

/** What an event of the history is. They go by position, and `schedule/event.rs` describes them. */
enum Op {
    /** No event: it describes the next variable. */
    DECLARE,
    STEP,
    READ,
    READ_VOLATILE,
    READ_STRUCTURE,
    READ_UNCHECKED,
    WRITE,
    WRITE_VOLATILE,
    WRITE_STRUCTURE,
    WRITE_UNCHECKED,
    WRITE_INITIAL,
    ACQUIRE,
    RELEASE,
    LOCK,
    UNLOCK,
    CALL,
    ENTER,
    PRINT,
    OUTPUT,
    CHANCE,
    LOOP,
    LAP,
    REPEAT,
    RESUME,
    END,
    CHOOSE,
    ENABLE,
    DISABLE,
    TIME,
    EXPIRE,
    STALL,
    OUTLAST,
    DEPEND,
    AFFECT,
    BLUR,
    CUT,
    /** The first of one code for each {@link Reason}. */
    BLOCK;

    boolean reads() {
        return compareTo(READ) >= 0 && compareTo(READ_UNCHECKED) <= 0 || this == ACQUIRE
                || this == DEPEND;
    }

    /** Whether a lap that has it is more than a look, even if it changes no variable. */
    boolean isNoticed() {
        return this == RELEASE || this == AFFECT || this == PRINT || this == CHANCE;
    }
}
