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

    Carrier assign(Task task) {
        boolean isKept = task.index < kept.length;
        Carrier carrier = isKept ? kept[task.index] : null;
        if (carrier == null || !carrier.isReusable()) {
            carrier = new Carrier(isKept);
        }
        if (isKept) {
            kept[task.index] = carrier;
        }
        carrier.take(task);
        return carrier;
    }
}
