package cardring.engine;

/**
 * One departure from the plain schedule, in which threads take turns and each runs until it blocks.
 * A seed and a list of these determine a run, so a failure is shrunk by leaving some out.
 */
public final class Delay {
    public enum Kind {
        /** The task is held up while the others take {@code amount} steps, if they can. */
        PAUSE,
        /** The same, but however long the others sleep meanwhile. */
        LONG_PAUSE,
        /** The task whose index is {@code amount} runs next. */
        SWITCH,
        /** A wait ends although nobody woke it. */
        SPURIOUS_WAKE_UP,
        /** A notify passes over the {@code amount} tasks that have waited longest. */
        PASS_OVER,
    }

    final Kind kind;
    final int task;
    final int site;
    /** Which of the task's visits to the site, from 1. */
    final int visit;
    final int amount;
    /** How long the others may sleep during an ordinary pause. */
    final int millis;

    public Delay(Kind kind, int task, int site, int visit, int amount, int millis) {
        this.kind = kind;
        this.task = task;
        this.site = site;
        this.visit = visit;
        this.amount = amount;
        this.millis = millis;
    }

    static Delay here(Task me, Kind kind, int amount, int millis) {
        return new Delay(kind, me.index, me.site, me.visits[me.site], amount, millis);
    }

    Json toJson() {
        return new Json().put("kind", kind).put("thread", task).put("site", site)
                .put("visit", visit).put("amount", amount).put("millis", millis);
    }
}
