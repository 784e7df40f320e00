package cardring.engine;

/** Why a run was ended. The report names these in lower case. */
public enum Ending {
    /** Every thread but the daemons came to its end, or one called System.exit. */
    FINISHED,
    /** For a long time, every thread has been blocked or idle. */
    STILL,
    /** It used up its budget. */
    SPENT,
    /** It wrote more than it was allowed. */
    ENDLESS,
    /** It waits for input that nobody will give. */
    ASKING,
    /** It did something that is not modelled, so the run says nothing about it. */
    UNSUPPORTED,
}
