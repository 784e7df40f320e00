package cardring.engine;

/** How a run ended. The report names these in lower case. */
public enum Ending {
    /** Every thread but the daemons came to its end, or one called System.exit. */
    FINISHED,
    /** Every thread is blocked. */
    STUCK,
    /** Every thread is blocked, or goes round a loop that changes nothing. */
    BUSY_WAITING,
    /** It used up its steps going round loops, writing no file and counting nothing. */
    LIVELOCK,
    /** It used up its steps, and was still getting somewhere. */
    OVERRUN,
    /** It wrote more than it was allowed. */
    ENDLESS,
    /** It waits for input that nobody will give. */
    ASKING,
    /** It did something that is not modelled, so the run says nothing about it. */
    UNSUPPORTED,
}
