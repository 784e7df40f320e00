package cardring.engine;

/** Moves the virtual clock on when no task can run, and stops a run that has long stood still. */
final class Timekeeper {
    /** A time limit up to this long paces a loop, as a sleep does. */
    private static final long SHORT_LIMIT = Progress.SECOND;
    /** A sleep longer than this is meant as "for ever". */
    private static final long LONG_SLEEP = 30 * Progress.SECOND;
    /** Sleeps shorter than this are within any machine's ordinary jitter. */
    private static final long JITTER = Progress.MILLISECOND;
    /** So many more of the library's timers are waited for in a run that has long stood still. */
    private static final int FAR_TIMERS = 32;

    private final Scheduler scheduler;
    private final Progress progress;
    private int farTimers;

    Timekeeper(Scheduler scheduler) {
        this.scheduler = scheduler;
        progress = scheduler.progress;
    }

    void begin(Task.Wait wait) {
        boolean isEndless = wait.nanos >= Task.NEVER - progress.now;
        wait.deadline = isEndless ? Task.NEVER : progress.now + Math.max(wait.nanos, 0);
        if (wait.nanos <= (wait.reason == Reason.SLEEP ? LONG_SLEEP : SHORT_LIMIT)) {
            progress.longestSleep = Math.max(progress.longestSleep, wait.nanos);
        }
    }

    /** For when no task can run and none is paused. Ends the run if none ever will. */
    void passTime() {
        boolean isAnyPolling = false;
        for (Task task : scheduler.queue) {
            if (!task.hasBegun) {
                throw scheduler.unsupported("it has too many threads at once");
            }
            isAnyPolling |= isPolling(task);
        }
        long due = nextTimer();
        if (isAnyPolling ? progress.hasSpunTooLong() : !waitsFor(due)) {
            throw scheduler.end(isAnyAsking() ? Ending.ASKING : Ending.STILL);
        }
        advanceTo(isAnyPolling ? Math.min(due, progress.nextGlance()) : due, Op.EXPIRE);
    }

    /** A long sleep is meant as "for ever", but a task that was scheduled is meant to run. */
    private boolean waitsFor(long due) {
        return progress.isWorthWaitingFor(due)
                || scheduler.queue.stream().anyMatch(
                        it -> hasTimer(it) && it.wait.reason == Reason.TIMER)
                && ++farTimers <= FAR_TIMERS;
    }

    /** For when only paused tasks could run. Gives the one whose time is up first, if any is. */
    Task passTimeOrResume(Task first) {
        long due = nextTimer();
        boolean isImplausible = false;
        for (Task task : scheduler.queue) {
            // An instructor's driver sleeps to let the others get on.
            if (task.wait != null && task.wait.reason == Reason.SLEEP
                    && scheduler.layout.isSupplied(task.site)) {
                return first;
            } else if (task.pause != null) {
                if (task.pause.untilTime(progress) < due) {
                    return first.pause.untilTime(progress) < due ? first : task;
                }
                isImplausible |= task.pause.plausibleUntil < due;
            }
        }
        if (isImplausible && scheduler.queue.stream().anyMatch(it -> keepsALimit(it, due))) {
            return first;
        }
        advanceTo(due, isImplausible ? Op.OUTLAST : due - progress.now > JITTER ? Op.STALL : null);
        return null;
    }

    /**
     * Whether the task may be keeping a time limit that is meant never to be reached: by a long
     * timed wait that ends when due, as a timer, or by sleeping between looks at the clock.
     */
    private static boolean keepsALimit(Task task, long due) {
        Task.Wait wait = task.wait;
        if (wait == null || wait.reason == Reason.SLEEP) {
            return wait != null && task.activity.watchesClock();
        }
        return wait.deadline == due && (wait.reason == Reason.TIMER || wait.nanos >= SHORT_LIMIT);
    }

    /** @param op what to record of each task whose time is then up, or null */
    void advanceTo(long time, Op op) {
        Task me = scheduler.running();
        me.history.add(me, Op.TIME, Progress.millis(time));
        for (Task task : scheduler.queue) {
            if (op != null && hasTimer(task) && task.wait.deadline == time) {
                me.history.add(me, op, task.index);
            }
        }
        progress.advanceTo(time);
    }

    /** Whether the task will run again, but only to find that nothing has changed. */
    private boolean isPolling(Task task) {
        return task.activity.isIdle(progress)
                && (task.wait == null || task.wait.deadline != Task.NEVER);
    }

    private boolean isAnyAsking() {
        for (Task task : scheduler.queue) {
            boolean asks = isPolling(task) ? task.pollsInput
                    : task.wait != null && task.wait.reason == Reason.INPUT;
            if (asks && !task.thread.isDaemon()) {
                return true;
            }
        }
        return false;
    }

    /** When the next task wakes that has something new to do. */
    private long nextTimer() {
        long due = Task.NEVER;
        for (Task task : scheduler.queue) {
            if (hasTimer(task) && task.wait.deadline > progress.now) {
                due = Math.min(due, task.wait.deadline);
            }
        }
        return due;
    }

    private boolean hasTimer(Task task) {
        return task.wait != null && task.wait.deadline != Task.NEVER && !isPolling(task);
    }
}
