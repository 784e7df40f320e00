package cardring.engine;

/**
 * One departure from the plain schedule, in which threads take turns and each runs until it blocks.
 * A seed and a list of these determine a run, so a failure is shrunk by leaving some out.
 */
public final class Nudge {
    /** The length of a nudge that is no pause, but a spurious wake-up. */
    static final int WAKE = 0;

    final int strand;
    final int site;
    /** Which of the strand's visits to the site, from 1. */
    final int visit;
    /** How many steps the other strands take meanwhile, if they can. */
    final int steps;
    /** How long they may sleep meanwhile. */
    final int millis;

    public Nudge(int strand, int site, int visit, int steps, int millis) {
        this.strand = strand;
        this.site = site;
        this.visit = visit;
        this.steps = steps;
        this.millis = millis;
    }

    static Nudge here(Strand me, int steps, int millis) {
        return new Nudge(me.index, me.site, me.visits[me.site], steps, millis);
    }

    Json toJson() {
        return new Json().put("thread", strand).put("site", site).put("visit", visit)
                .put("steps", steps).put("millis", millis);
    }
}
