package cardring.engine;

import cardring.engine.Activity.Deed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * One of the program's threads, as the scheduler sees it.
 *
 * <p>The program's own Thread object is never started. A carrier thread runs its body instead, and
 * only while the scheduler says so. One task runs at a time, so nothing here needs a lock.
 */
public final class Task {
    /** A time limit, or a deadline, that is never reached. */
    public static final long NEVER = Long.MAX_VALUE;

    public final Thread thread;
    public final Scheduler scheduler;
    /** Whether it has looked for input that nobody will give. */
    public boolean pollsInput;

    /** The order in which it was started, main being 0; or -1 until then. */
    int index = -1;
    Carrier carrier;
    boolean done;
    /** Thrown at its next step, for Thread.stop. */
    Error pendingStop;

    /** Where it is in the program, and how often it has been at each site. */
    int site;
    int[] visits;
    /** The object that it is about to touch, and the key of the variable within it. */
    Object target;
    int key;
    /** Null unless it is blocked. */
    Wait wait;
    /** Null unless it is being held back. */
    Pause pause;
    /** The last site at which it made its first write there, until a strategy has acted on it. */
    int firstWrite;
    /** For strategies that give priorities. 0 means that it has none yet. */
    int priority;
    /** Each monitor and lock that it holds, once for each time that it was taken. */
    final List<Object> held = new ArrayList<>();
    /** The monitors of the synchronized methods that it is in, innermost last. */
    final List<Object> methodMonitors = new ArrayList<>();
    /** Just before it took the outermost of the locks that it holds. */
    DelayCandidates.DelayCandidate lastLock;
    /** The wait set that it is in, until it is notified. */
    Object waitSet;
    /** The task that it last unparked. */
    Task unparked;
    /** The call on a plain collection, its target, that it is about to make. */
    Variable.Access pendingCall;
    /** Whether the value that it is about to write is the result of arithmetic. */
    boolean isComputed;
    /** Whether library code may have called back into the program since this was last ruled out. */
    boolean calledBack;
    /** How many class initialisers it is inside. */
    int initialisers;
    String lastLine;

    final Activity activity = new Activity();
    final VectorClock clock = new VectorClock();
    private final VectorClock interrupters = new VectorClock();
    private final VectorClock unparkers = new VectorClock();
    private boolean interrupted;
    private boolean hasPermit;
    private long draws;

    /** Why a task cannot go on, and what would let it. */
    static final class Wait {
        final Reason reason;
        /** The monitor or lock that it wants, if it wants one. */
        final Object lock;
        final BooleanSupplier ready;
        final boolean interruptible;
        final long nanos;
        long deadline;

        Wait(Reason reason, Object lock, BooleanSupplier ready, boolean interruptible, long nanos) {
            this.reason = reason;
            this.lock = lock;
            this.ready = ready;
            this.interruptible = interruptible;
            this.nanos = nanos;
        }
    }

    public Task(Scheduler scheduler, Thread thread) {
        this.scheduler = scheduler;
        this.thread = thread;
    }

    /** The calling task. Throws if its run is over, so that nothing more can happen in it. */
    public static Task current() {
        Task me = calling();
        if (me.scheduler.isOver()) {
            throw me.carrier.abort();
        }
        return me;
    }

    /** The calling task, for the few hooks that must not throw. */
    static Task calling() {
        return ((Carrier) Thread.currentThread()).task;
    }

    /** All that a task did happens before another finds that it has ended. */
    public boolean isAlive() {
        if (done) {
            Races.acquire(calling(), clock);
        }
        return index >= 0 && !done;
    }

    public boolean hasEnded() {
        return done;
    }

    /** Orders all that the calling task has done before this one, which has yet to start. */
    public void comesAfterCaller() {
        Races.release(current(), clock);
    }

    public Thread.State state() {
        if (!isAlive()) {
            return done ? Thread.State.TERMINATED : Thread.State.NEW;
        }
        if (canRun(scheduler.now())) {
            return Thread.State.RUNNABLE;
        }
        if (wait.reason == Reason.MONITOR) {
            return Thread.State.BLOCKED;
        }
        return wait.deadline == NEVER ? Thread.State.WAITING : Thread.State.TIMED_WAITING;
    }

    public boolean isInterrupted() {
        if (interrupted) {
            Races.acquire(calling(), interrupters);
        }
        return interrupted;
    }

    public void interrupt() {
        Races.release(current(), interrupters);
        if (!interrupted) {
            interrupted = true;
            scheduler.changed();
        }
    }

    /** Clears the interrupt flag, and says whether it was set. */
    public boolean takeInterrupt() {
        boolean was = isInterrupted();
        interrupted = false;
        return was;
    }

    public void checkInterrupt() throws InterruptedException {
        if (takeInterrupt()) {
            throw new InterruptedException();
        }
    }

    public void stop(Error cause) {
        pendingStop = cause;
        interrupt();
    }

    /** Returns when the time is up, or the task has been interrupted. */
    public void sleep(long nanos) {
        scheduler.block(this, new Wait(Reason.SLEEP, null, () -> false, true, nanos));
    }

    public void awaitUninterruptibly(Reason reason, BooleanSupplier ready) {
        scheduler.block(this, new Wait(reason, null, ready, false, NEVER));
    }

    /** As LockSupport.park, on which the JDK builds all of its locks, queues and pools. */
    public void park(Reason reason, Object lock, long nanos) {
        if (!hasPermit && !interrupted && !(reason == Reason.UNPARK && wakesSpuriously())) {
            scheduler.block(this, new Wait(reason, lock, () -> hasPermit, true, nanos));
            if (!reason.isForLock()) {
                wokeUp();
            }
        }
        if (hasPermit) {
            hasPermit = false;
            Races.acquire(this, unparkers);
        }
    }

    public void unpark() {
        Task me = current();
        Races.release(me, unparkers);
        hasPermit = index >= 0;
        me.unparked = this;
    }

    /** Whether the wait that the task is about to make is to end with nobody having woken it. */
    public boolean wakesSpuriously() {
        boolean wakes = scheduler.wakesSpuriously(this);
        if (wakes) {
            activity.did(Deed.WAIT);
        }
        return wakes;
    }

    /** Notes that it has taken one of the JDK's locks for itself, or given it up. */
    public void holds(Object lock, boolean holds) {
        held.removeIf(it -> it == lock);
        if (holds) {
            held.add(lock);
        }
    }

    /** The next of this task's random numbers, which depend on the seed and on no other task. */
    public long entropy() {
        return Rng.mix(scheduler.seed + ((long) index << 40) + ++draws);
    }

    /** Notes a random draw, or the like, which may let a loop end although nothing changed. */
    public void markNondeterministic() {
        activity.did(Deed.CHANCE);
    }

    /** Asking takes time, so a loop that waits for a moment to come will see it come. */
    public long readClock() {
        activity.did(Deed.CLOCK);
        return scheduler.progress.now += Progress.STEP_NANOS;
    }

    /** Notes text that it has put together or is writing. */
    public void composed(String text) {
        scheduler.composed(this, site, text);
    }

    public void printed() {
        scheduler.progress.showedLife();
    }

    /** Notes a write at its site, whether or not that changes anything. */
    void wrote() {
        if (index > 0 && visits[site] == 1) {
            firstWrite = site;
        }
    }

    /** Notes that it changed a variable or a collection. */
    void worked() {
        activity.worked |= scheduler.report.tasks.size() > 1;
        scheduler.changed();
    }

    /** Another task may get in between a wake-up and what follows it. */
    void wokeUp() {
        scheduler.report.candidates.wokeUp(this);
        scheduler.point(this, site, Strategy.Point.ACCESS);
    }

    /** False while it may hold a real lock, or a class's, which no other task could then pass. */
    boolean mayLeave() {
        if (initialisers > 0) {
            return false;
        }
        calledBack = calledBack && Carrier.mayHoldRealLock();
        return !calledBack;
    }

    boolean canRun(long now) {
        return wait == null || wait.deadline <= now || wait.interruptible && interrupted
                || wait.ready.getAsBoolean();
    }

    void deliverStop() {
        if (pendingStop != null) {
            Error cause = pendingStop;
            pendingStop = null;
            waitSet = null;
            throw cause;
        }
    }
}
