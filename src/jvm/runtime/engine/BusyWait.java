package cardring.engine;

/** A task going round a loop, looking for a change that only another can make. */
final class BusyWait {
    final int site;
    /** The task's count of its own steps when its first such lap began. */
    final long step;

    private final Task task;
    private final boolean sleeps;
    private final long epoch;
    private int laps;
    private boolean isSure;

    BusyWait(Task task, int site, boolean sleeps, long epoch, long step) {
        this.task = task;
        this.site = site;
        this.sleeps = sleeps;
        this.epoch = epoch;
        this.step = step;
    }

    /** One lap is proof if nothing at all changed during it. Otherwise it takes two. */
    void lap(boolean isQuiet, boolean isUsual) {
        laps++;
        isSure |= isUsual && (isQuiet || laps >= 2);
    }

    /** Whether, now that the task goes on, it is shown to have waited for another. */
    boolean isProved(Progress progress) {
        return isSure && epoch != progress.epoch;
    }

    Json toJson() {
        return new Json().put("thread", task.index).put("site", site).put("sleeps", sleeps);
    }
}
