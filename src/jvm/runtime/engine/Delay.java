package cardring.engine;

/**
 * One departure from the plain schedule, in which threads take turns and each runs until it blocks.
 * A seed and a list of these determine a run, so a failure is shrunk by leaving some out.
 */
public final class Delay {
    /** The length of a delay that is no pause, but a spurious wake-up. */
    static final int WAKE = 0;

    final int task;
    final int site;
    /** Which of the task's visits to the site, from 1. */
    final int visit;
    /** How many steps the other tasks take meanwhile, if they can. */
    final int steps;
    /** How long they may sleep meanwhile. */
    final int millis;

    public Delay(int task, int site, int visit, int steps, int millis) {
        this.task = task;
        this.site = site;
        this.visit = visit;
        this.steps = steps;
        this.millis = millis;
    }

    static Delay here(Task me, int steps, int millis) {
        return new Delay(me.index, me.site, me.visits[me.site], steps, millis);
    }

    Json toJson() {
        return new Json().put("thread", task).put("site", site).put("visit", visit)
                .put("steps", steps).put("millis", millis);
    }
}
