package cardring.engine;

/** Decides where a run departs from the plain schedule. */
public interface Strategy {
    /** What a task is about to do. */
    enum Point {
        /** Read or write a variable, a collection or a file. */
        ACCESS,
        /** Begin, take a lock, wait, or call on a thread or a synchroniser. */
        SYNC,
    }

    /** The pause or switch to make before this step, or null. */
    Delay pause(Task me, Point point);

    /** The spurious wake-up to end this wait with, or null. */
    Delay wake(Task me);

    /** How many of these waiters a notify is to pass over, or null for none. */
    Delay passOver(Task me, int waiters);
}
