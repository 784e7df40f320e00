package cardring.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Runs one task at a time, and decides which.
 *
 * <p>Left alone, tasks take turns: each runs until it blocks, busy-waits or has had a long slice.
 * The strategy departs from that by pausing one. Every choice follows from the seed, and time is
 * virtual, so a run does not depend on the machine or its load.
 */
public final class Scheduler {
    private static final int SLICE_STEPS = 1_000;
    private static final long MAX_STEPS = 3_000_000;
    private static final long MAX_SWITCHES = 40_000;
    private static final int MAX_ALIVE = 512;
    private static final int OUTPUT_CHECK_INTERVAL = 2_048;

    public final Locks locks = new Locks(this);
    public final Identities identities = new Identities();
    final Report report;
    final Progress progress = new Progress();
    final long seed;
    /** The live tasks, in the order in which they last stopped running. */
    final List<Task> queue = new ArrayList<>();

    private final Strategy strategy;
    private final int sites;
    private final BooleanSupplier wroteTooMuch;
    private final Rng slices;
    private volatile boolean over;
    private Task running;
    private boolean isAnyPaused;
    private long sliceEnd;
    private long switches;
    private long outputs;
    private int threadNumber;

    public Scheduler(long seed, Strategy strategy, int sites, boolean traced, BooleanSupplier wroteTooMuch) {
        this.seed = seed;
        this.strategy = strategy;
        this.sites = sites;
        this.wroteTooMuch = wroteTooMuch;
        this.slices = new Rng(seed);
        this.report = new Report(traced);
    }

    public long now() {
        return progress.now;
    }

    /** Counts within this run, for the names and ids that the JVM would count across runs. */
    public int nextThreadNumber() {
        return threadNumber++;
    }

    /** The program's live threads, oldest first. */
    public List<Thread> threads() {
        List<Thread> threads = new ArrayList<>();
        for (Task task : report.tasks) {
            if (task.isAlive()) {
                threads.add(task.thread);
            }
        }
        return threads;
    }

    public void start(Task task) {
        if (queue.size() == MAX_ALIVE) {
            throw unsupported("it starts too many threads");
        }
        task.index = report.tasks.size();
        task.visits = new int[sites];
        task.carrier = new Carrier(task);
        report.tasks.add(task);
        queue.add(task);
        if (running == null) {
            choose(task);
            task.carrier.giveTurn();
        } else {
            changed();
        }
    }

    /** Notes that the running task altered something that another could see. */
    public void changed() {
        progress.change();
        running.activity.forgetFresh();
    }

    /** Lets every other task that can run have a turn. */
    public void giveWay(Task me) {
        if (mayLeave(me)) {
            switchFrom(me);
        }
    }

    /** Ends the run. The caller throws the result, to unwind. */
    public Error end(Ending ending) {
        if (!over) {
            report.close(ending, this);
            over = true;
            report.publish();
        }
        return new Carrier.Abort();
    }

    public Error exit(int status) {
        report.exit(running, status);
        return end(Ending.FINISHED);
    }

    public Error unsupported(String why) {
        if (!over) {
            report.unsupported = why;
        }
        return end(Ending.UNSUPPORTED);
    }

    boolean isOver() {
        return over;
    }

    Task running() {
        return running;
    }

    long deadline(long nanos) {
        return nanos >= Task.NEVER - progress.now ? Task.NEVER : progress.now + Math.max(nanos, 0);
    }

    /** A task's whole life, on its carrier. */
    void live(Task me) {
        try {
            point(me, 0, Strategy.Point.SYNC);
            me.thread.run();
        } catch (Throwable uncaught) {
            if (over) {
                return;
            }
            Crash.handle(me, uncaught);
        }
        me.done = true;
        me.held.clear();
        queue.remove(me);
        locks.signal(me.thread, true);
        changed();
        for (Task task : queue) {
            if (!task.thread.isDaemon()) {
                choose(next()).carrier.giveTurn();
                return;
            }
        }
        end(Ending.FINISHED);
    }

    /** A place where the strategy may pause the task. */
    void point(Task me, int site, Strategy.Point point) {
        me.site = site;
        me.visits[site]++;
        Delay delay = queue.size() > 1 && !me.activity.isIdle(progress) ? strategy.pause(me, point) : null;
        if (delay != null && mayLeave(me)) {
            report.delayed(delay);
            me.pause = new Task.Pause(progress.steps + delay.steps, progress.now + delay.millis * 1_000_000L);
            switchFrom(me);
        }
        step(me);
    }

    /** Counts a step, and ends the task's turn if its slice is up. */
    void step(Task me) {
        progress.step(isAnyPaused);
        if (progress.steps >= sliceEnd) {
            if (progress.steps > MAX_STEPS) {
                throw overrun();
            }
            giveWay(me);
        }
        me.deliverDoom();
    }

    /** The end of a lap of a loop that may be a busy-wait. */
    void lap(Task me, int site) {
        me.site = site;
        me.activity.lap(progress, site);
        progress.lap();
        if (me.activity.isIdle(progress)) {
            me.activity.restingIn = progress.round;
            giveWay(me);
        }
        step(me);
    }

    void wroteToFile() {
        changed();
        progress.output();
        if (++outputs % OUTPUT_CHECK_INTERVAL == 0 && wroteTooMuch.getAsBoolean()) {
            throw end(Ending.ENDLESS);
        }
    }

    boolean wakesSpuriously(Task me) {
        Delay delay = strategy.wake(me);
        if (delay != null) {
            report.delayed(delay);
        }
        return delay != null;
    }

    /** Blocks until the wait is over for any reason, and says whether its condition then holds. */
    boolean block(Task me, Task.Wait wait) {
        if (wait.ready.getAsBoolean() && !isQueuedFor(wait.resource)) {
            return true;
        }
        me.wait = wait;
        switchFrom(me);
        me.wait = null;
        me.deliverDoom();
        return wait.ready.getAsBoolean();
    }

    /** Serving waiters in order is what keeps a thread that spins on a lock from starving the rest. */
    private boolean isQueuedFor(Object resource) {
        for (int i = 0; resource != null && i < queue.size(); i++) {
            Task.Wait wait = queue.get(i).wait;
            if (wait != null && wait.resource == resource && wait.ready.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }

    private boolean mayLeave(Task me) {
        me.calledBack = me.calledBack && Carrier.mayHoldRealLock();
        return !me.calledBack;
    }

    private void switchFrom(Task me) {
        queue.remove(me);
        queue.add(me);
        me.activity.forgetFresh();
        Task next = choose(next());
        if (next != me) {
            next.carrier.giveTurn();
            me.carrier.awaitTurn();
        }
    }

    private Task choose(Task next) {
        if (next != running && ++switches > MAX_SWITCHES) {
            throw overrun();
        }
        running = next;
        next.pause = null;
        sliceEnd = progress.steps + SLICE_STEPS + slices.below(SLICE_STEPS);
        Task paused = firstToResume();
        isAnyPaused = paused != null;
        if (isAnyPaused) {
            sliceEnd = Math.min(sliceEnd, paused.pause.untilStep + 1);
        }
        return next;
    }

    /** The task to run next. Moves the clock on if none can run yet, and ends the run if none ever will. */
    private Task next() {
        while (true) {
            Task paused = firstToResume();
            if (paused != null && paused.pause.untilStep < progress.steps) {
                return paused;
            }
            for (Task task : queue) {
                if (task.pause == null && task.activity.restingIn != progress.round
                        && task.canRun(progress.now)) {
                    return task;
                }
            }
            long due = nextTimer();
            if (paused == null) {
                passTime(due);
                continue;
            }
            for (Task task : queue) {
                if (task.pause != null && task.pause.untilTime < due) {
                    return paused.pause.untilTime < due ? paused : task;
                }
            }
            report.stalled(due - progress.now);
            progress.advanceTo(due);
        }
    }

    private void passTime(long due) {
        if (isAnyPolling()) {
            if (progress.isLivelocked()) {
                throw hang(Ending.SPINNING);
            }
            progress.advanceTo(Math.min(due, progress.nextGlance()));
        } else if (progress.isWorthWaitingFor(due)) {
            progress.advanceTo(due);
        } else {
            throw hang(Ending.STUCK);
        }
    }

    private Error hang(Ending ending) {
        for (Task task : queue) {
            if (task.wait != null && task.wait.reason == Reason.INPUT && !task.thread.isDaemon()) {
                return end(Ending.ASKING);
            }
        }
        return end(ending);
    }

    private Error overrun() {
        if (progress.isFruitless(nextTimer() != Task.NEVER)) {
            return hang(Ending.LIVELOCK);
        }
        return end(Ending.OVERRUN);
    }

    private Task firstToResume() {
        Task first = null;
        for (Task task : queue) {
            if (task.pause != null && (first == null || task.pause.untilStep < first.pause.untilStep)) {
                first = task;
            }
        }
        return first;
    }

    /** When the next task wakes that has something new to do. */
    private long nextTimer() {
        long due = Task.NEVER;
        for (Task task : queue) {
            if (task.wait != null && !isPolling(task) && task.wait.deadline > progress.now) {
                due = Math.min(due, task.wait.deadline);
            }
        }
        return due;
    }

    private boolean isAnyPolling() {
        for (Task task : queue) {
            if (isPolling(task)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the task will run again, but only to find that nothing has changed. */
    boolean isPolling(Task task) {
        return task.activity.isIdle(progress) && (task.wait == null || task.wait.deadline != Task.NEVER);
    }
}
