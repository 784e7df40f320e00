package cardring.engine;

/** A task going round a loop, looking for a change that only another can make. */
final class BusyWait {
    final int site;
    /** The count of changes when it began. */
    final long epoch;

    private final Task task;
    private final boolean sleeps;

    BusyWait(Task task, int site, boolean sleeps, long epoch) {
        this.task = task;
        this.site = site;
        this.sleeps = sleeps;
        this.epoch = epoch;
    }

    Json toJson() {
        return new Json().put("thread", task.index).put("site", site).put("sleeps", sleeps);
    }
}
