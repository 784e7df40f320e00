package cardring.engine;

/** Decides where a run departs from the plain schedule. */
public interface Strategy {
    /** The pause or switch to make before this step, or null. */
    Delay pause(Task me);

    /** The spurious wake-up to end this wait with, or null. */
    Delay wake(Task me);

    /** How many of these waiters a notify is to pass over, or null for none. */
    Delay passOver(Task me, int waiters);
}
