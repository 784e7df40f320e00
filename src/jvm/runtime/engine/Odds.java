package cardring.engine;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Draws delays from the seed, by the table that `schedule/odds.rs` makes and describes. */
public final class Odds implements Strategy {
    /** What a site's row of the table holds, in order. */
    private static final int ONE_IN = 0;
    private static final int VISITS = 1;
    private static final int PAUSES = 2;
    private static final int LEAST_STEPS = 3;
    private static final int TOO_MANY_STEPS = 4;

    public enum Timing { BEFORE, AFTER, UNLOCKED }

    /** By site, and null where there is to be no pause. */
    public final int[][] chances;

    private final Rng rng;
    private final Delay.Kind kind;
    private final Timing timing;
    private final int millis;
    private final int shuffledWakes;
    private final boolean wakesSpuriously;
    private final Set<List<Integer>> woken = new HashSet<>();
    private int pauses;

    public Odds(long seed, int sites, Delay.Kind kind, Timing timing, int millis, int pauses,
            int shuffledWakes, boolean wakesSpuriously) {
        rng = new Rng(~seed);
        chances = new int[sites][];
        this.kind = kind;
        this.timing = timing;
        this.millis = millis;
        this.pauses = pauses;
        this.shuffledWakes = shuffledWakes;
        this.wakesSpuriously = wakesSpuriously;
    }

    @Override
    public Delay pause(Task me) {
        int steps = timing == Timing.BEFORE || me.index > 0 ? draw(me) : 0;
        if (timing == Timing.UNLOCKED && !me.held.isEmpty()) {
            me.owedPause = Math.max(me.owedPause, steps);
            return null;
        } else if (timing != Timing.BEFORE) {
            int later = steps;
            steps = me.owedPause;
            me.owedPause = later;
        }
        return steps == 0 ? null : Delay.here(me, kind, steps, millis);
    }

    /** The steps of the pause that this visit draws, or 0. */
    private int draw(Task me) {
        int[] chance = chances[me.site];
        if (chance == null || pauses == 0 || chance[PAUSES] == 0
                || me.visits[me.site] > chance[VISITS] || rng.below(chance[ONE_IN]) > 0) {
            return 0;
        }
        chance[PAUSES]--;
        pauses--;
        return chance[LEAST_STEPS] + rng.below(chance[TOO_MANY_STEPS] - chance[LEAST_STEPS]);
    }

    @Override
    public Delay wake(Task me) {
        int visit = me.visits[me.site];
        // The library may wait again and again in one visit, so only the first wait is sure to end.
        boolean wakes = wakesSpuriously && visit < shuffledWakes
                && (visit == 1 && woken.add(List.of(me.index, me.site)) || rng.below(2) > 0);
        return wakes ? Delay.here(me, Delay.Kind.SPURIOUS_WAKE_UP, 0, 0) : null;
    }

    @Override
    public Delay passOver(Task me, int waiters) {
        int passed = me.visits[me.site] < shuffledWakes ? rng.below(waiters) : 0;
        return passed > 0 ? Delay.here(me, Delay.Kind.PASS_OVER, passed, 0) : null;
    }
}
