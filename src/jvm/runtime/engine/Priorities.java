package cardring.engine;

import java.util.HashSet;
import java.util.Set;

/** Runs whichever task has the highest priority, as two published strategies do. */
public final class Priorities extends RandomStrategy {
    /** Beyond this many switches the run goes on plainly, so that it stays cheap to shrink. */
    private static final int MAX_SWITCHES = 1_000;
    /** A task that passes this many points in a row may be waiting for another, and is demoted. */
    private static final int MAX_RUN = 500;
    private static final int CHANGE_POINTS = 2;
    private static final int RANGE = 1 << 30;

    public enum Style {
        /**
         * Probabilistic concurrency testing (Burckhardt and others, 2010), of depth three: at two
         * random steps the running task drops below all others. The length of a run is not known
         * beforehand, so the steps are drawn on a logarithmic scale.
         */
        PCT,
        /**
         * Partial order sampling (Yuan, Yang and Gu, 2018): each step draws a new priority for its
         * task, and for those that are about to touch the same object.
         */
        POS,
    }

    private final Style style;
    private final Set<Integer> changePoints = new HashSet<>();
    private int points;
    private int switches;
    private int run;
    private int lowest;

    public Priorities(Style style, long seed, boolean spuriousWakeUps) {
        super(seed, spuriousWakeUps);
        this.style = style;
        while (style == Style.PCT && changePoints.size() < CHANGE_POINTS) {
            changePoints.add(rng.scale(1, 9));
        }
    }

    @Override
    public Delay pause(Task me, Point point) {
        if (switches >= MAX_SWITCHES) {
            return null;
        }
        if (changePoints.remove(points) || run > MAX_RUN) {
            me.priority = --lowest;
            run = 0;
        }
        Task best = me;
        for (Task task : me.scheduler.queue) {
            if (me.scheduler.rota.isReady(task) && priority(task) > priority(best)) {
                best = task;
            }
        }
        if (best != me) {
            switches++;
            run = 0;
            return Delay.here(me, Delay.Kind.SWITCH, best.index, 0);
        }
        points++;
        run++;
        if (style == Style.POS) {
            for (Task task : me.scheduler.queue) {
                if (task == me || task.target == me.target && task.key == me.key) {
                    task.priority = 0;
                }
            }
        }
        return null;
    }

    private int priority(Task task) {
        if (task.priority == 0) {
            task.priority = 1 + rng.below(RANGE);
        }
        return task.priority;
    }
}
