package cardring.engine;

import cardring.engine.Activity.Deed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs one task at a time, as a plan says. Every choice goes through {@link #choose}, and time is
 * virtual, so a run does not depend on the machine or its load.
 */
public final class Scheduler {
    private static final int OUTPUT_CHECK_INTERVAL = 2_048;
    /** So many laps that touch only local variables cost as much as one step. */
    private static final int LOCAL_LAPS_A_STEP = 100;
    private static final List<Integer> NO_OR_YES = List.of(0, 1);

    /** The run that is going on, for a thread that is no part of it. */
    static volatile Scheduler latest;

    public final Locks locks = new Locks(this);
    public final Shadows shadows = new Shadows();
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
    /** The indices of the tasks that could take the next step, if need be once a timer has run. */
    private final List<Integer> enabled = new ArrayList<>();
    private volatile boolean over;
    private volatile Task running;
    private int choices;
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
            handOver(rota.begin(task));
        } else {
            history.hasCompany = true;
            history.add(running, Op.RELEASE, task.life, 0, History.CHANGES);
            changed();
        }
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
        me.yields = true;
        turn(me);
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
            point(me, 0, Strategy.Point.SYNC);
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
        history.add(me, Op.END, null, 0, History.CHANGES);
        me.done = true;
        carried--;
        queue.remove(me);
        enabled.remove(Integer.valueOf(me.index));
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
    void point(Task me, int site, Strategy.Point point) {
        me.site = site;
        me.visits[site]++;
        me.point = point;
        step(me);
        me.point = null;
        history.mark(me, History.VISITS);
    }

    /** The task has made a lap that took it somewhere new. */
    void moveOn(Task me, int site) {
        if (lappedAt != progress.steps || ++localLaps % LOCAL_LAPS_A_STEP == 0) {
            me.site = site;
            stirred(me);
            step(me);
            lappedAt = progress.steps;
        }
    }

    /** The task has made a lap that left its local variables as they were. */
    void goRound(Task me) {
        if (me.activity.isIdle(progress)) {
            me.activity.restingIn = progress.round;
            me.yields = true;
        }
        step(me);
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
        return decide(me, NO_OR_YES, delay == null ? 0 : 1, delay) == 1;
    }

    /** Which of these waiters, who are in the order in which they came, a notify wakes. */
    Task waiterToWake(Task me, List<Task> waiters) {
        if (waiters.size() == 1) {
            return waiters.get(0);
        }
        List<Integer> options = new ArrayList<>();
        waiters.forEach(task -> options.add(task.index));
        Delay delay = plan.strategy.passOver(me, waiters.size());
        boolean passes = delay != null && delay.amount < waiters.size();
        int usual = options.get(passes ? delay.amount : 0);
        return report.tasks.get(decide(me, options, usual, passes ? delay : null));
    }

    /** Blocks until the wait is over for any reason, and says whether its condition then holds. */
    boolean block(Task me, Task.Wait wait) {
        if (wait.ready.getAsBoolean() && !isQueuedFor(wait.lock)) {
            return true;
        }
        timekeeper.begin(wait);
        if (wait.reason.isSleep()) {
            me.activity.did(Deed.SLEEP);
        } else if (!wait.reason.isForLock() || wait.deadline != Task.NEVER) {
            me.activity.did(Deed.WAIT);
        }
        history.blocks(me, wait.reason, wait.lock, Progress.millis(wait.nanos));
        me.wait = wait;
        turn(me);
        me.wait = null;
        history.add(me, Op.RESUME, 0);
        me.deliverStop();
        return wait.ready.getAsBoolean();
    }

    /** Serving waiters in order keeps a task that spins on a monitor from starving the rest. */
    private boolean isQueuedFor(Variable lock) {
        for (int i = 0; lock != null && i < queue.size(); i++) {
            Task.Wait wait = queue.get(i).wait;
            if (wait != null && wait.lock == lock && wait.ready.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }

    private void step(Task me) {
        progress.step(rota.isAnyPaused);
        if (progress.steps > budget.steps) {
            throw end(Ending.SPENT);
        }
        turn(me);
        me.deliverStop();
    }

    /** Settles who takes the next step, and returns when that is this task or it has ended. */
    private void turn(Task me) {
        noteWhoIsEnabled(me);
        Task usual = rota.next(me);
        Task next = report.tasks.get(choose(enabled, usual.index));
        if (next != usual) {
            if (me.wait == null && !me.done && !me.mayLeave()) {
                throw unsupported("its plan leaves a thread where it cannot be left");
            } else if (!next.canRun(progress.now)) {
                timekeeper.advanceTo(next.wait.deadline, Op.OUTLAST);
            }
            rota.begin(next);
        }
        if (enabled.size() > 1) {
            history.mark(next, History.CHOSEN);
        }
        if (next != me) {
            handOver(next);
            if (!me.done) {
                me.carrier.awaitTurn();
            }
        }
    }

    /** A choice that is not of who runs next. The delay is the rule's reason for its answer. */
    private int decide(Task me, List<Integer> options, int usual, Delay delay) {
        int chosen = choose(options, usual);
        if (delay != null && chosen == usual) {
            report.delayed(delay);
        }
        history.add(me, Op.CHOOSE, chosen);
        return chosen;
    }

    /**
     * Makes every choice that a run has: who runs, whose timer ends, whom a notify wakes, and
     * whether a wait ends unasked. The rule is consulted even while the prefix lasts, so that a run
     * which shares a prefix with another has the same clock.
     */
    private int choose(List<Integer> options, int usual) {
        if (options.size() < 2 || choices >= plan.prefix.size()) {
            return usual;
        }
        Integer chosen = plan.prefix.get(choices++);
        if (!options.contains(chosen)) {
            throw unsupported("it did not repeat an earlier run");
        }
        return chosen;
    }

    private void noteWhoIsEnabled(Task me) {
        for (int i = 0; i < queue.size(); i++) {
            Task task = queue.get(i);
            boolean isEnabled = task.canRun(Task.NEVER - 1);
            if (isEnabled != task.isEnabled) {
                task.isEnabled = isEnabled;
                history.add(me, isEnabled ? Op.ENABLE : Op.DISABLE, task.index);
                if (isEnabled) {
                    enabled.add(task.index);
                } else {
                    enabled.remove(Integer.valueOf(task.index));
                }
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
