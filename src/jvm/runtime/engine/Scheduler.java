package cardring.engine;

import cardring.engine.Activity.Deed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs one task at a time, and decides which.
 *
 * <p>Left alone, tasks take turns: each runs until it blocks, busy-waits or has had a long slice.
 * The strategy departs from that by pausing one. Every choice follows from the seed, and time is
 * virtual, so a run does not depend on the machine or its load.
 */
public final class Scheduler {
    private static final int SLICE_STEPS = 1_000;
    private static final int OUTPUT_CHECK_INTERVAL = 2_048;

    public final Locks locks = new Locks(this);
    public final Identities identities = new Identities();
    /** Asked when the last thread that is no daemon ends. Gives a task to run then, or null. */
    public Supplier<Task> epilogue = () -> null;

    final Report report;
    final Races races;
    final Statics statics;
    final Progress progress;
    final Timekeeper timekeeper = new Timekeeper(this);
    final long seed;
    /** The live tasks, in the order in which they last stopped running. */
    final List<Task> queue = new ArrayList<>();
    /** The tasks that ended while they held a lock. */
    final List<Task> endedHolding = new ArrayList<>();

    private final Strategy strategy;
    private final int sites;
    private final Budget budget;
    private final Carriers carriers;
    private final Rng slices;
    private volatile boolean over;
    private volatile Task running;
    private boolean isAnyPaused;
    private boolean hasSwitched;
    private long sliceEnd;
    private long switches;
    private long outputs;
    private long characters;

    public Scheduler(long seed, Strategy strategy, int sites, boolean traced, Budget budget,
            Statics statics, Carriers carriers) {
        this.statics = statics;
        this.carriers = carriers;
        this.seed = seed;
        this.strategy = strategy;
        this.sites = sites;
        this.budget = budget;
        slices = new Rng(seed);
        progress = new Progress(sites);
        report = new Report(traced, sites);
        races = new Races(report.tasks);
    }

    public long now() {
        return progress.now;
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
        if (queue.size() == budget.threads) {
            throw unsupported("it starts too many threads");
        }
        task.index = report.tasks.size();
        task.visits = new int[sites];
        task.carrier = carriers.assign(task);
        task.clock.tick(task);
        report.tasks.add(task);
        queue.add(task);
        if (running == null) {
            choose(task).carrier.giveTurn();
        } else {
            Races.release(running, task.clock);
            changed();
        }
    }

    /** Notes that the running task altered something that another could see. */
    public void changed() {
        Activity activity = running.activity;
        endSpin(running);
        activity.did(Deed.CHANGE);
        activity.forgetFresh();
        progress.change();
    }

    /** The task has left the loop that it was spinning in, if any, and gone on. */
    void endSpin(Task me) {
        BusyWait ended = me.activity.stopSpinning();
        if (ended != null && ended.isProved(progress)) {
            report.busyWaited(ended);
        }
    }

    /** Lets every other task that can run have a turn. */
    public void giveWay(Task me) {
        if (me.mayLeave()) {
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

    /** Notes a call of System.exit. The run goes on while any shutdown hooks do. */
    public void exiting(int status) {
        running.activity.stopSpinning();
        report.exit(running, status);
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

    /** Whether the strategy may be keeping some task from running. */
    boolean isHoldingBack() {
        return isAnyPaused || hasSwitched;
    }

    Task running() {
        return running;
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
        me.activity.stopSpinning();
        // As in the JVM, a thread takes its own monitor to end, and wakes all who wait on it.
        me.pendingStop = null;
        locks.acquire(me, me.thread);
        locks.wakeAll(me, me.thread);
        locks.release(me, me.thread);
        me.done = true;
        queue.remove(me);
        if (!me.held.isEmpty()) {
            endedHolding.add(me);
        }
        changed();
        if (queue.stream().allMatch(task -> task.thread.isDaemon())) {
            Task last = epilogue.get();
            if (last == null) {
                throw end(Ending.FINISHED);
            }
            start(last);
        }
        choose(next()).carrier.giveTurn();
    }

    /** A place where the strategy may pause the task. */
    void point(Task me, int site, Strategy.Point point) {
        me.site = site;
        Delay delay;
        do {
            me.visits[site]++;
            // An idle task that holds no lock is in nobody's way, so a pause would show nothing.
            boolean matters = !me.held.isEmpty() || !me.activity.isIdle(progress);
            delay = queue.size() > 1 && matters ? strategy.pause(me, point) : null;
        } while (delay != null && me.mayLeave() && apply(me, delay));
        step(me);
    }

    /** Whether the strategy is to be asked again, now that the task is back. */
    private boolean apply(Task me, Delay delay) {
        boolean isSwitch = delay.kind == Delay.Kind.SWITCH;
        if (isSwitch) {
            Task other = delay.amount < report.tasks.size() ? report.tasks.get(delay.amount) : me;
            if (other == me || other.done || !isReady(other)) {
                return false;
            }
            queue.remove(other);
            queue.add(0, other);
            hasSwitched = true;
        } else {
            me.pause = new Pause(delay, progress);
        }
        report.delayed(delay);
        switchFrom(me);
        return isSwitch;
    }

    /** Counts a step, and ends the task's turn if its slice is up. */
    void step(Task me) {
        me.activity.steps++;
        progress.step(isAnyPaused);
        if (progress.steps > budget.steps) {
            throw timekeeper.overrun();
        }
        if (progress.steps >= sliceEnd) {
            giveWay(me);
        }
        me.deliverStop();
    }

    /** The head of a loop that may be a busy-wait. */
    void visitLoop(Task me, int site) {
        if (me.activity.visit(me, site)) {
            me.site = site;
            if (me.activity.isIdle(progress)) {
                me.activity.restingIn = progress.round;
                report.waitedAt(site);
                giveWay(me);
            }
            step(me);
        }
    }

    void composed(Task me, int site, String text) {
        report.output.add(me, site, text);
        characters += text.length();
        if (characters > budget.characters) {
            throw timekeeper.overrun();
        }
    }

    void wroteToFile() {
        changed();
        progress.advance();
        if (++outputs % OUTPUT_CHECK_INTERVAL == 0 && budget.wroteTooMuch.getAsBoolean()) {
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

    /** Which of these waiters a notify wakes. */
    int passOver(Task me, int waiters) {
        Delay delay = waiters > 1 ? strategy.passOver(me, waiters) : null;
        if (delay == null || delay.amount >= waiters) {
            return 0;
        }
        report.delayed(delay);
        return delay.amount;
    }

    /** Blocks until the wait is over for any reason, and says whether its condition then holds. */
    boolean block(Task me, Task.Wait wait) {
        if (wait.ready.getAsBoolean() && !isQueuedFor(wait.lock)) {
            return true;
        }
        timekeeper.begin(wait);
        if (wait.reason == Reason.SLEEP) {
            me.activity.did(Deed.SLEEP);
        } else if (!wait.reason.isForLock() || wait.deadline != Task.NEVER) {
            me.activity.did(Deed.WAIT);
            report.waitedAt(me.site);
        }
        me.wait = wait;
        switchFrom(me);
        me.wait = null;
        me.deliverStop();
        return wait.ready.getAsBoolean();
    }

    /** Whether the task could be chosen now. */
    boolean isReady(Task task) {
        return task.pause == null && task.activity.restingIn != progress.round
                && task.canRun(progress.now);
    }

    /** Serving waiters in order keeps a task that spins on a monitor from starving the rest. */
    private boolean isQueuedFor(Object lock) {
        for (int i = 0; lock != null && i < queue.size(); i++) {
            Task.Wait wait = queue.get(i).wait;
            if (wait != null && wait.lock == lock && wait.ready.getAsBoolean()) {
                return true;
            }
        }
        return false;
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
        if (next != running && ++switches > budget.switches) {
            throw timekeeper.overrun();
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

    /** The task to run next. Time passes if none can run yet, and the run ends if none will. */
    private Task next() {
        while (true) {
            Task paused = firstToResume();
            if (paused != null && paused.pause.untilStep < progress.steps) {
                return paused;
            }
            for (Task task : queue) {
                if (isReady(task)) {
                    return task;
                }
            }
            if (paused == null) {
                timekeeper.passTime();
                continue;
            }
            Task resumed = timekeeper.passTimeOrResume(paused);
            if (resumed != null) {
                return resumed;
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
