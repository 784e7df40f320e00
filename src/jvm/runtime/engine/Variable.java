package cardring.engine;

/** A field, some elements of an array, a library object's state, or a lock. */
final class Variable {
    final int object;
    /** The elements that it covers, if it is part of an array. */
    final int from;
    final int to;
    /** The simple name of the library object's class, or null. */
    final String kind;

    /** Its number in the history, or 0 until an event has named it. */
    int number;
    /** The task that has lately acquired it, or read it once and for all. */
    Task seenBy;
    /** Whether a read that steers its task has seen the value that it now has. */
    boolean isWatched;
    /** In the exact phase, where in the history it last changed. */
    int changedAt;
    /** Whether it is a field that has been written, and if so with what. */
    boolean isWritten;
    long bits;
    Object reference;

    /** One that belongs to no object of the program's. */
    Variable() {
        this(0, 0, 0, null);
    }

    Variable(int object, int from, int to, String kind) {
        this.object = object;
        this.from = from;
        this.to = to;
        this.kind = kind;
    }
}
