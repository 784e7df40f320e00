package cardring.engine;

import cardring.engine.Activity.Deed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs one task at a time, as a plan says. The plan makes every choice, and time is virtual, so a
 * run does not depend on the machine or its load.
 */
public final class Scheduler {
    private static final int OUTPUT_CHECK_INTERVAL = 2_048;
    /** So many laps that touch only local variables cost as much as one step. */
    private static final int LOCAL_LAPS_A_STEP = 100;

    /** The run that is going on, for a thread that is no part of it. */
    static volatile Scheduler latest;

    public final Locks locks = new Locks(this);
    public final Shadows shadows = new Shadows(this);
    /** Asked when the last thread that is no daemon ends. Gives a task to run then, or null. */
    public Supplier<Task> epilogue = () -> null;

    final Plan plan;
    final Layout layout;
    final History history;
    final Report report;
    final Statics statics;
    final Carriers carriers;
    final Progress progress = new Progress();
    /** The live tasks. */
    final List<Task> queue = new ArrayList<>();
    final Timekeeper timekeeper = new Timekeeper(this);
    final Rota rota;

    private final Budget budget;
    /** Stands for the counts from which threads and objects get their numbers. */
    final Variable counters = new Variable();
    private volatile boolean over;
    private volatile Task running;
    /** How many tasks have begun and not ended. Each of them takes up a real thread. */
    private int carried;
    private long lappedAt = -1;
    private long localLaps;
    private long switches;
    private long outputs;
    private long characters;

    public Scheduler(Plan plan, Layout layout, History history, Budget budget, Statics statics,
            Carriers carriers) {
        this.plan = plan;
        this.layout = layout;
        this.history = history;
        this.budget = budget;
        this.statics = statics;
        this.carriers = carriers;
        report = new Report(history);
        rota = new Rota(this, plan);
        history.guide = plan.prefix == null ? null : new Guide(this, plan.prefix);
    }

    public long now() {
        return progress.now;
    }

    /** The program's live threads, oldest first. */
    public List<Thread> threads() {
        List<Thread> threads = new ArrayList<>();
        history.depend(running, counters);
        for (Task task : report.tasks) {
            if (task.isAlive()) {
                threads.add(task.thread);
            }
        }
        return threads;
    }

    public void start(Task task) {
        if (report.tasks.size() == Budget.MAX_TASKS) {
            throw unsupported("it starts too many threads");
        }
        task.index = report.tasks.size();
        task.visits = new int[layout.siteCount()];
        carriers.assign(task);
        report.tasks.add(task);
        queue.add(task);
        if (running == null) {
            latest = this;
            task.isEnabled = true;
            handOver(rota.begin(task));
        } else {
            history.hasCompany = true;
            history.affect(running, counters);
            history.affect(running, task.birth);
            history.add(running, Op.RELEASE, task.life, 0, History.CHANGES);
            changed();
        }
    }

    /** The running task takes the next of some numbers that all tasks share. */
    public void count() {
        history.affect(running, counters);
    }

    /** Notes that the running task altered something that could steer another. */
    void changed() {
        running.activity.forgetFresh();
        progress.change();
    }

    /** Notes that the task is getting on by itself, unless that is only part of an idle lap. */
    void stirred(Task me) {
        if (!me.activity.isIdle(progress)) {
            progress.stir();
        }
    }

    /** Lets every other task that can run have a turn. */
    public void giveWay(Task me) {
        if (!history.isExact()) {
            me.yields = true;
            turn(me);
        }
    }

    /** Ends any exact phase, as the program is about to look at how its threads are waiting. */
    void leaveExactPhase() {
        if (history.isExact()) {
            history.guide.giveUp(running);
        }
    }

    /** Ends the run. The caller throws the result, to unwind. */
    public Error end(Ending ending) {
        if (!over) {
            report.close(ending);
            over = true;
            report.publish();
        }
        return new Carrier.Abort();
    }

    /** Notes a call of System.exit. The run goes on while any shutdown hooks do. */
    public void exiting(int status) {
        report.exit(running, status);
    }

    /** @param why null if it is the use of whatever the running task's site names */
    public Error unsupported(String why) {
        if (!over) {
            report.refuse(why, running.site);
        }
        return end(Ending.UNSUPPORTED);
    }

    boolean isOver() {
        return over;
    }

    boolean isHistoryFull() {
        return history.events > budget.events;
    }

    boolean hasRoom() {
        return carried < budget.threads;
    }

    Task running() {
        return running;
    }

    /** A task's whole life, on its carrier. */
    void live(Task me) {
        try {
            history.acquire(me, me.life);
            point(me, 0);
            me.thread.run();
        } catch (Throwable uncaught) {
            if (over) {
                return;
            }
            Crash.handle(me, uncaught);
        }
        // As in the JVM, a thread takes its own monitor to end, and wakes all who wait on it.
        me.pendingStop = null;
        me.site = 0;
        locks.acquire(me, me.thread);
        locks.wakeAll(me, me.thread);
        locks.release(me, me.thread);
        history.release(me, me.life);
        history.add(me, Op.END, me.life, 0, History.CHANGES);
        me.done = true;
        carried--;
        queue.remove(me);
        changed();
        if (queue.stream().allMatch(task -> task.thread.isDaemon())) {
            Task last = epilogue.get();
            if (last == null) {
                throw end(Ending.FINISHED);
            }
            start(last);
        }
        turn(me);
    }

    /** A step before which the strategy may hold the task up. */
    void point(Task me, int site) {
        me.site = site;
        me.visits[site]++;
        me.isAtAPoint = true;
        // In the exact phase, a monitor's guard ends the step.
        step(me, !me.isAboutToLock);
        me.isAtAPoint = false;
        history.mark(me, History.VISITS);
    }

    /** The task has made a lap that took it somewhere new. */
    void moveOn(Task me, int site) {
        if (lappedAt != progress.steps || ++localLaps % LOCAL_LAPS_A_STEP == 0) {
            me.site = site;
            stirred(me);
            step(me, false);
            lappedAt = progress.steps;
        }
    }

    /**
     * The task has made a lap that left its local variables as they were.
     *
     * @param began where in the history the lap began, or -1 if the task waited during it
     */
    void goRound(Task me, int began) {
        if (history.isExact()) {
            history.guide.lapped(me, began);
        } else if (me.activity.isIdle(progress)) {
            me.activity.restingIn = progress.round;
            me.yields = true;
        }
        step(me, false);
    }

    void composed(Task me, int site, String text) {
        report.output.add(me, site, text);
        characters += text.length();
        if (characters > budget.characters) {
            throw end(Ending.SPENT);
        }
    }

    void wroteToFile() {
        changed();
        if (++outputs % OUTPUT_CHECK_INTERVAL == 0 && budget.wroteTooMuch.getAsBoolean()) {
            throw end(Ending.ENDLESS);
        }
    }

    boolean wakesSpuriously(Task me) {
        Delay delay = plan.strategy.wake(me);
        if (delay != null) {
            report.delayed(delay);
        }
        history.add(me, Op.CHOOSE, delay == null ? 0 : 1);
        return delay != null;
    }

    /** Which of these waiters, who are in the order in which they came, a notify wakes. */
    Task waiterToWake(Task me, List<Task> waiters) {
        Delay delay = waiters.size() == 1 ? null : plan.strategy.passOver(me, waiters.size());
        if (delay == null || delay.amount >= waiters.size()) {
            return waiters.get(0);
        }
        report.delayed(delay);
        return waiters.get(delay.amount);
    }

    /** Blocks until the wait is over for any reason, and says whether its condition then holds. */
    boolean block(Task me, Task.Wait wait) {
        if (!wait.isGuard && wait.ready.getAsBoolean() && !isQueuedFor(wait.lock)) {
            return true;
        }
        timekeeper.begin(wait);
        if (wait.reason.isSleep()) {
            me.activity.did(Deed.SLEEP);
        } else if (!wait.reason.isForLock() || wait.deadline != Task.NEVER) {
            me.activity.did(Deed.WAIT);
        }
        me.dependOnInterrupts(wait);
        history.blocks(me, wait);
        me.wait = wait;
        turn(me);
        me.wait = null;
        history.add(me, Op.RESUME, 0);
        me.dependOnInterrupts(wait);
        me.deliverStop();
        return wait.ready.getAsBoolean();
    }

    /** Serving waiters in order keeps a task that spins on a monitor from starving the rest. */
    boolean isQueuedFor(Variable lock) {
        for (int i = 0; lock != null && !history.isExact() && i < queue.size(); i++) {
            Task.Wait wait = queue.get(i).wait;
            if (wait != null && wait.lock == lock && wait.ready.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }

    /** @param isExact whether the exact phase counts it as a step too */
    private void step(Task me, boolean isExact) {
        progress.step(rota.isAnyPaused);
        if (progress.steps > budget.steps) {
            throw end(Ending.SPENT);
        } else if (history.isExact() && progress.steps > Guide.MAX_STEPS) {
            history.guide.giveUp(me);
        }
        if (isExact || !history.isExact()) {
            turn(me);
        }
        me.deliverStop();
    }

    /** Settles who takes the next step, and returns when that is this task or it has ended. */
    void turn(Task me) {
        Task next = history.isExact() ? history.guide.next(me) : null;
        next = next != null ? next : rota.next(me);
        if (next != me) {
            handOver(next);
            if (!me.done) {
                me.carrier.awaitTurn();
            }
        }
    }

    private void handOver(Task next) {
        if (++switches > budget.switches) {
            throw end(Ending.SPENT);
        }
        carried += next.hasBegun ? 0 : 1;
        next.hasBegun = true;
        running = next;
        next.carrier.giveTurn();
    }
}
