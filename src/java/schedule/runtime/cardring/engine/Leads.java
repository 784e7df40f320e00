package cardring.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * The moments of this run at which one more pause is likeliest to matter, for a follow-up run.
 *
 * <p>Random pauses seldom land in the two narrowest windows: just before the wait that only the end
 * of the game interrupts, and just before a write that happens once, such as the winner's.
 */
final class Leads {
    /** Longer than any game, so the others run until they can do no more. */
    private static final int STEPS = 50_000;
    private static final int MAX_WRITES = 3;

    /** A pause that could have been made, after this many nudges. */
    static final class Lead {
        final Nudge nudge;
        final int nudgesBefore;

        Lead(Strand me) {
            nudge = Nudge.here(me, STEPS, 1);
            nudgesBefore = me.scheduler.report.nudgeCount();
        }

        Json toJson() {
            return new Json().put("nudge", nudge.toJson()).put("after", nudgesBefore);
        }
    }

    private final List<Lead> firstWrites = new ArrayList<>();
    private Lead lastWait;

    void aboutToLock(Strand me) {
        if (me.held.isEmpty()) {
            me.lastLock = new Lead(me);
        }
    }

    void wokeUp(Strand me) {
        if (me.index > 0) {
            lastWait = me.lastLock;
        }
    }

    void wrote(Strand me) {
        if (me.index > 0 && me.visits[me.site] == 1) {
            firstWrites.add(new Lead(me));
        }
    }

    Json toJson(List<Strand> strands) {
        List<Json> writes = new ArrayList<>();
        for (Lead lead : firstWrites) {
            int visits = 0;
            for (Strand strand : strands) {
                visits += strand.visits[lead.nudge.site];
            }
            if (visits == 1 && writes.size() < MAX_WRITES) {
                writes.add(lead.toJson());
            }
        }
        return new Json().put("wait", lastWait == null ? null : lastWait.toJson()).put("writes", writes);
    }
}
