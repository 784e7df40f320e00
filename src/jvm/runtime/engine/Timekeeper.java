package cardring.engine;

import java.util.List;

/** Moves the virtual clock on when no task can run, and decides when waiting is of no more use. */
final class Timekeeper {
    /** A time limit up to this long paces a loop, as a sleep does. */
    private static final long SHORT_LIMIT = Progress.SECOND;
    /** A sleep longer than this is meant as "for ever". */
    private static final long LONG_SLEEP = 30 * Progress.SECOND;
    /** Sleeps shorter than this are within any machine's ordinary jitter. */
    private static final long JITTER = Progress.MILLISECOND;

    private final Scheduler scheduler;

    Timekeeper(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    void begin(Task.Wait wait) {
        Progress progress = scheduler.progress;
        boolean isEndless = wait.nanos >= Task.NEVER - progress.now;
        wait.deadline = isEndless ? Task.NEVER : progress.now + Math.max(wait.nanos, 0);
        if (wait.nanos <= (wait.reason == Reason.SLEEP ? LONG_SLEEP : SHORT_LIMIT)) {
            progress.longestSleep = Math.max(progress.longestSleep, wait.nanos);
        }
    }

    /** For when no task can run and none is paused. Ends the run if none ever will. */
    void passTime() {
        Progress progress = scheduler.progress;
        long due = nextTimer();
        long until = due;
        if (scheduler.queue.stream().anyMatch(this::isPolling)) {
            if (progress.hasSpunTooLong()) {
                throw hang(Ending.BUSY_WAITING);
            }
            until = Math.min(due, progress.nextGlance());
        } else if (!progress.isWorthWaitingFor(due)) {
            // Threads that are about to wake are not stuck, though they have long changed nothing.
            throw hang(progress.isSoon(due) ? Ending.BUSY_WAITING : Ending.STUCK);
        }
        Task rescuer = until == due ? rescuer(due) : null;
        if (rescuer != null) {
            scheduler.report.timedOut(rescuer, scheduler);
        }
        progress.advanceTo(until);
    }

    /** For when only paused tasks could run. Gives the one whose time is up first, if any is. */
    Task passTimeOrResume(Task first) {
        Progress progress = scheduler.progress;
        long due = nextTimer();
        boolean isImplausible = false;
        for (Task task : scheduler.queue) {
            if (task.pause != null) {
                if (task.pause.untilTime(progress) < due) {
                    return first.pause.untilTime(progress) < due ? first : task;
                }
                isImplausible |= task.pause.plausibleUntil < due;
            }
        }
        if (isImplausible && scheduler.queue.stream().anyMatch(it -> isGenerous(it.wait, due))) {
            return first;
        }
        scheduler.report.stalled |= due - progress.now > JITTER;
        scheduler.report.outlastedSleeps |= isImplausible;
        progress.advanceTo(due);
        return null;
    }

    /** Whether a wait ends then by a time limit that is meant never to be reached. */
    private static boolean isGenerous(Task.Wait wait, long due) {
        return wait != null && wait.deadline == due && wait.reason != Reason.SLEEP
                && wait.nanos >= SHORT_LIMIT;
    }

    /** Ends a run that has used up its budget. */
    Error overrun() {
        boolean isEachCircling = scheduler.queue.stream()
                .allMatch(task -> task.wait != null || task.activity.isCircling());
        boolean isLivelock = isEachCircling && scheduler.report.tasks.size() > 1
                && scheduler.progress.hasCircledTooLong(nextTimer() != Task.NEVER);
        return isLivelock ? hang(Ending.LIVELOCK) : scheduler.end(Ending.OVERRUN);
    }

    /** Whether the task will run again, but only to find that nothing has changed. */
    boolean isPolling(Task task) {
        return task.activity.isIdle(scheduler.progress)
                && (task.wait == null || task.wait.deadline != Task.NEVER);
    }

    private Error hang(Ending ending) {
        for (Task task : scheduler.queue) {
            boolean asks = isPolling(task) ? task.pollsInput
                    : task.wait != null && task.wait.reason == Reason.INPUT;
            if (asks && !task.thread.isDaemon()) {
                return scheduler.end(Ending.ASKING);
            }
        }
        return scheduler.end(ending);
    }

    /** When the next task wakes that has something new to do. */
    private long nextTimer() {
        long due = Task.NEVER;
        for (Task task : scheduler.queue) {
            if (hasTimer(task) && task.wait.deadline > scheduler.progress.now) {
                due = Math.min(due, task.wait.deadline);
            }
        }
        return due;
    }

    private boolean hasTimer(Task task) {
        return task.wait != null && task.wait.deadline != Task.NEVER && !isPolling(task);
    }

    /**
     * The task whose time-out, now due, is all that ends a hang; or null. Either all has stood
     * still for seconds, or the task gives up on threads that could never have ended.
     */
    private Task rescuer(long due) {
        List<Task> tasks = scheduler.queue;
        Task rescuer = null;
        int timers = 0;
        int hung = 0;
        for (Task task : tasks) {
            boolean matters = !task.thread.isDaemon();
            if (!hasTimer(task)) {
                hung += matters && (task.wait == null || task.wait.reason != Reason.WORK) ? 1 : 0;
            } else if (task.wait.reason == Reason.SLEEP) {
                return null;
            } else {
                timers++;
                rescuer = matters && task.wait.deadline == due ? task : rescuer;
            }
        }
        if (rescuer == null || scheduler.progress.isChancy) {
            return null;
        }
        Reason reason = rescuer.wait.reason;
        boolean givesUp =
                (reason == Reason.JOIN || reason == Reason.TASK) && timers == 1 && hung > 0;
        long still = Math.min(rescuer.wait.nanos, scheduler.progress.quietUntil(due));
        boolean stoodStill = still > 2 * SHORT_LIMIT && (tasks.size() > 1 || reason == Reason.WORK);
        return givesUp || stoodStill ? rescuer : null;
    }
}
