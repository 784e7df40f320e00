package cardring.engine;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * Names the task for each step of a run's exact phase, which `schedule/plan.rs` describes.
 *
 * <p>Where a step begins and ends depends only on what its task has read, so steps that share
 * nothing can be swapped. Once the phase is over, the {@link Rota} takes the run to its end.
 */
final class Guide {
    /** A task may go on for ever if it is never held up, so the phase has to end some time. */
    static final int MAX_STEPS = 15_000;

    private static final Set<Op> READS = EnumSet.of(Op.READ_PLAIN, Op.READ_VOLATILE,
            Op.READ_STRUCTURE, Op.READ_UNCHECKED, Op.ACQUIRE, Op.DEPEND);
    /** A lap that has one of these is more than a look, even if it changes no variable. */
    private static final Set<Op> NOTICED = EnumSet.of(Op.RELEASE, Op.AFFECT, Op.PRINT, Op.CHANCE);

    /** What a task has read since it last did anything that another could notice. */
    static final class Reads {
        private final List<Variable> variables = new ArrayList<>();
        private final List<Integer> positions = new ArrayList<>();
        /** Written by each change that could end the task's rest. */
        private final Variable alarm = new Variable();
        private int since;
        /** Null unless the task rests until one of these changes. */
        private List<Variable> awaited;
        private boolean isRoused;
    }

    private final Scheduler scheduler;
    private final History history;
    private final Progress progress;
    private final List<Task> queue;
    private final Iterator<Integer> prefix;

    Guide(Scheduler scheduler, List<Integer> prefix) {
        this.scheduler = scheduler;
        this.prefix = prefix.iterator();
        history = scheduler.history;
        progress = scheduler.progress;
        queue = scheduler.queue;
    }

    /** The task to step next, or null if the phase is over. */
    Task next(Task me) {
        if (!scheduler.hasRoom() || progress.now >= nextLimit()) {
            return giveUp(me);
        } else if (me.wait == null && !me.done && !me.mayLeave()) {
            return me;
        }
        noteWhoIsEnabled(me);
        Task usual = usual(me);
        if (usual == null) {
            return nextLimit() == Task.NEVER ? end(me) : giveUp(me);
        }
        Task next = named(usual);
        if (next != usual && !usual.isPassedOver) {
            usual.isPassedOver = true;
            scheduler.report.delayed(Delay.here(usual, Delay.Kind.SWITCH, next.index, 0));
        }
        if (isAsleep(next)) {
            scheduler.timekeeper.advanceTo(
                    next.wait.deadline, next == usual ? Op.EXPIRE : Op.OUTLAST);
        }
        if (next != me && queue.remove(me)) {
            queue.add(me);
        }
        next.isPassedOver = false;
        history.mark(next, History.BEGINS);
        return next;
    }

    /** Ends the phase although more could happen. */
    Task giveUp(Task me) {
        history.blur(me);
        return end(me);
    }

    /** Follows each event, to know what a task that spins is waiting for. */
    void follow(Task me, Op op, Variable variable, boolean changes) {
        Reads reads = me.reads;
        if (READS.contains(op)) {
            reads.variables.add(variable);
            reads.positions.add(history.events);
        } else if (changes || NOTICED.contains(op)) {
            reads.variables.clear();
            reads.positions.clear();
            reads.since = history.events;
            if (variable != null) {
                variable.changedAt = history.events;
                rouse(me, variable);
            }
        }
    }

    /**
     * The task has made a lap, since this position in the history, that left its local variables
     * as they were. If it only looked, and all that it saw still holds, the next lap would be the
     * same. So it rests until something that it read has changed.
     */
    void lapped(Task me, int began) {
        Reads reads = me.reads;
        List<Variable> awaited = new ArrayList<>();
        boolean isStale = false;
        for (int i = reads.variables.size() - 1; i >= 0 && reads.positions.get(i) > began; i--) {
            isStale |= reads.variables.get(i).changedAt > reads.positions.get(i);
            if (!awaited.contains(reads.variables.get(i))) {
                awaited.add(reads.variables.get(i));
            }
        }
        if (reads.since > began || !me.mayLeave()) {
            if (me.activity.isIdle(progress)) {
                giveUp(me);
            }
            return;
        }
        awaited.forEach(it -> history.depend(me, it));
        if (isStale) {
            return;
        }
        reads.awaited = awaited;
        reads.isRoused = false;
        scheduler.turn(me);
        reads.awaited = null;
        awaited.forEach(it -> history.depend(me, it));
    }

    private void rouse(Task me, Variable changed) {
        for (Task task : queue) {
            if (task.reads.awaited != null && task.reads.awaited.contains(changed)) {
                task.reads.isRoused = true;
                history.affect(me, task.reads.alarm);
            }
        }
    }

    private Task end(Task me) {
        history.cut(me);
        return null;
    }

    /** The running task goes on if it can, and a sleep ends only when nothing else can happen. */
    private Task usual(Task me) {
        if (!me.done && canMove(me) && !isAsleep(me)) {
            return me;
        }
        Task first = null;
        for (Task task : queue) {
            if (canMove(task) && (first == null || dueAt(task) < dueAt(first))) {
                first = task;
            }
        }
        return first;
    }

    /** The next task of the prefix that can move. */
    private Task named(Task otherwise) {
        List<Task> tasks = scheduler.report.tasks;
        while (prefix.hasNext()) {
            int index = prefix.next();
            if (index < tasks.size() && !tasks.get(index).done && canMove(tasks.get(index))) {
                return tasks.get(index);
            }
        }
        return otherwise;
    }

    private boolean canMove(Task task) {
        return isEnabled(task) && (isAsleep(task) ? task.wait.deadline < nextLimit()
                : task.canRun(progress.now));
    }

    /** Whether it could move, if a lock or a thread that it is waiting for were out of its way. */
    private boolean isEnabled(Task task) {
        if (task.reads.awaited != null) {
            return task.reads.isRoused;
        }
        return task.wait == null || task.wait.isGuard || sleeps(task) || task.canRun(progress.now);
    }

    private void noteWhoIsEnabled(Task me) {
        for (Task task : queue) {
            if (isEnabled(task) != task.isEnabled) {
                task.isEnabled = !task.isEnabled;
                history.add(me, task.isEnabled ? Op.ENABLE : Op.DISABLE, task.index);
            }
        }
    }

    /** A sleep orders nothing, unless it is the instructor's, who means others to get on. */
    private boolean sleeps(Task task) {
        return task.wait != null && task.wait.reason == Reason.SLEEP
                && task.wait.deadline != Task.NEVER && !scheduler.layout.isSupplied(task.site);
    }

    private boolean isAsleep(Task task) {
        return sleeps(task) && !task.canRun(progress.now);
    }

    private long dueAt(Task task) {
        return isAsleep(task) ? task.wait.deadline : 0;
    }

    /** When the first timer falls due that is not such a sleep. */
    private long nextLimit() {
        long due = Task.NEVER;
        for (Task task : queue) {
            if (task.wait != null && !sleeps(task)) {
                due = Math.min(due, task.wait.deadline);
            }
        }
        return due;
    }
}
