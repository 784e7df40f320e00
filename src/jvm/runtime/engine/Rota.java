package cardring.engine;

import java.util.List;

/**
 * A plan's seeded rule, which names the task to run once the plan's prefix has been used up.
 *
 * <p>Left alone, tasks take turns: each runs until it blocks, gives way or has had a long slice.
 * The strategy departs from that by holding one up.
 */
final class Rota {
    private static final int SLICE_STEPS = 1_000;

    boolean isAnyPaused;

    private final Scheduler scheduler;
    private final Progress progress;
    /** The live tasks, in the order in which they last stopped running. */
    private final List<Task> queue;
    private final Strategy strategy;
    private final Rng slices;
    private long sliceEnd;

    Rota(Scheduler scheduler, Plan plan) {
        this.scheduler = scheduler;
        progress = scheduler.progress;
        queue = scheduler.queue;
        strategy = plan.strategy;
        slices = new Rng(plan.seed);
    }

    /** The task to step next. Time passes if none can yet, and the run ends if none will. */
    Task next(Task me) {
        boolean stops = me.done || me.wait != null
                || (me.yields || progress.steps >= sliceEnd) && me.mayLeave();
        me.yields = false;
        Task next = stops ? after(me) : me;
        while (next.isAtAPoint) {
            next.isAtAPoint = false;
            // An idle task that holds no lock is in nobody's way, so a pause would show nothing.
            boolean matters = !next.held.isEmpty() || !next.activity.isIdle(progress);
            Delay delay = queue.size() > 1 && matters ? strategy.pause(next) : null;
            if (delay == null || next == me && !me.mayLeave() || !apply(next, delay)) {
                break;
            }
            // After a switch, the strategy is asked again when the task's turn comes back.
            next.isAtAPoint = delay.kind == Delay.Kind.SWITCH;
            next = after(next);
        }
        return next;
    }

    /** Gives the task a turn. */
    Task begin(Task next) {
        next.pause = null;
        sliceEnd = progress.steps + SLICE_STEPS + slices.below(SLICE_STEPS);
        Task paused = firstToResume();
        isAnyPaused = paused != null;
        if (isAnyPaused) {
            sliceEnd = Math.min(sliceEnd, paused.pause.untilStep + 1);
        }
        return next;
    }

    /** Whether the rule could name the task now. */
    boolean isReady(Task task) {
        return task.pause == null && task.activity.restingIn != progress.round
                && task.canRun(progress.now);
    }

    private boolean apply(Task task, Delay delay) {
        if (delay.kind == Delay.Kind.SWITCH) {
            List<Task> tasks = scheduler.report.tasks;
            Task other = delay.amount < tasks.size() ? tasks.get(delay.amount) : task;
            if (other == task || other.done || !isReady(other)) {
                return false;
            }
            queue.remove(other);
            queue.add(0, other);
        } else {
            task.pause = new Pause(delay, progress);
        }
        scheduler.report.delayed(delay);
        return true;
    }

    private Task after(Task last) {
        if (queue.remove(last)) {
            queue.add(last);
        }
        while (true) {
            Task paused = firstToResume();
            if (paused != null && paused.pause.untilStep < progress.steps) {
                return begin(paused);
            }
            for (Task task : queue) {
                if (isReady(task)) {
                    return begin(task);
                }
            }
            if (paused == null) {
                scheduler.timekeeper.passTime();
                continue;
            }
            Task resumed = scheduler.timekeeper.passTimeOrResume(paused);
            if (resumed != null) {
                return begin(resumed);
            }
        }
    }

    private Task firstToResume() {
        Task first = null;
        for (Task task : queue) {
            if (task.pause != null
                    && (first == null || task.pause.untilStep < first.pause.untilStep)) {
                first = task;
            }
        }
        return first;
    }
}
