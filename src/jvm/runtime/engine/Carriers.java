package cardring.engine;

/**
 * The real threads that one run leaves to the next, since starting one costs as much as hundreds
 * of steps. Within a run no two tasks share a carrier, and so none sees another's ThreadLocals.
 */
public final class Carriers {
    /** Enough for most programs, and few enough to fit in the room left for the JVM's threads. */
    private static final int KEPT = 12;

    private final Carrier[] kept;

    public Carriers(boolean keepsAny) {
        kept = new Carrier[keepsAny ? KEPT : 0];
    }

    /** A thread inherits locals as it is constructed, so a carrier that must is made then. */
    Carrier reserve(boolean inherits) {
        return kept.length == 0 ? new Carrier(false, inherits) : null;
    }

    void assign(Task task) {
        if (task.index < kept.length) {
            if (kept[task.index] == null || !kept[task.index].isReusable()) {
                kept[task.index] = new Carrier(true, false);
            }
            task.carrier = kept[task.index];
        } else if (task.carrier == null) {
            task.carrier = new Carrier(false, false);
        }
        task.carrier.take(task);
    }
}
