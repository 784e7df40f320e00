package cardring.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * The moments of this run at which one more pause is likeliest to matter, for a follow-up run.
 *
 * <p>Random pauses seldom land in the two narrowest windows: just before the wait that only the end
 * of the run interrupts, and just before a write that happens once.
 */
final class DelayCandidates {
    /** Longer than most runs, so the others run until they can do no more. */
    private static final int STEPS = 50_000;
    private static final int MAX_WRITES = 3;

    /** A pause that could have been made, after this many delays. */
    static final class DelayCandidate {
        final Delay delay;
        final int delaysBefore;

        DelayCandidate(Task me) {
            delay = Delay.here(me, Delay.Kind.PAUSE, STEPS, 1);
            delaysBefore = me.scheduler.report.delayCount();
        }

        Json toJson() {
            return new Json().put("delay", delay.toJson()).put("after", delaysBefore);
        }
    }

    private final List<DelayCandidate> firstWrites = new ArrayList<>();
    private DelayCandidate lastWait;

    void aboutToLock(Task me) {
        if (me.held.isEmpty()) {
            me.lastLock = new DelayCandidate(me);
        }
    }

    void wokeUp(Task me) {
        if (me.index > 0) {
            lastWait = me.lastLock;
        }
    }

    void wrote(Task me) {
        if (me.index > 0 && me.visits[me.site] == 1) {
            firstWrites.add(new DelayCandidate(me));
        }
    }

    Json toJson(List<Task> tasks) {
        List<Json> writes = new ArrayList<>();
        for (DelayCandidate candidate : firstWrites) {
            int visits = 0;
            for (Task task : tasks) {
                visits += task.visits[candidate.delay.site];
            }
            if (visits == 1 && writes.size() < MAX_WRITES) {
                writes.add(candidate.toJson());
            }
        }
        return new Json().put("wait", lastWait == null ? null : lastWait.toJson())
                .put("writes", writes);
    }
}
