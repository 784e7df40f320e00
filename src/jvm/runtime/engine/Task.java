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
    /** What the JDK's pools keep in a thread, to find its queue. */
    public int probe;

    final History history;
    /** The order in which it was started, main being 0; or -1 until then. */
    int index = -1;
    Carrier carrier;
    boolean hasBegun;
    boolean done;
    /** Whether the history last said that it could take a step. */
    boolean isEnabled;
    /** Whether it has been held up in the exact phase, and has not moved since. */
    boolean isPassedOver;
    boolean isAboutToLock;
    /** Thrown at its next step, for Thread.stop. */
    Error pendingStop;

    /** Where it is in the program, and how often it has been at each site. */
    int site;
    int[] visits;
    /** Whether it could be held up here, and the strategy has yet to be asked. */
    boolean isAtAPoint;
    /** Whether it would let the others have a turn before its next step. */
    boolean yields;
    /** Null unless it is blocked. */
    Wait wait;
    /** Null unless it is being held back. */
    Pause pause;
    /** The steps of a pause that it has drawn, and is to make at a later site. */
    int owedPause;
    /** Each monitor and lock that it holds, once for each time that it was taken. */
    final List<Object> held = new ArrayList<>();
    /** The monitors of the synchronized methods that it is in, innermost last. */
    final List<Object> methodMonitors = new ArrayList<>();
    /** The wait set that it is in, until it is notified. */
    Object waitSet;
    /** The task that it last unparked. */
    Task unparked;
    /** Whether what it reads is to be validated by a StampedLock before it is used. */
    boolean isOptimistic;
    /** Whether it has read anything shared since the history last showed it making a comparison. */
    boolean hasRead;
    boolean keepsADeadline;
    /** The thread-safe object whose contents the library may be handing to its callbacks. */
    Variable source;
    /** The last stage of the stream that it last made, and the collection that this is to read. */
    Object stream;
    Object streamed;
    /** How often it has looked at a library object whose state cannot be seen. */
    long glimpses;
    /** Whether library code may have called back into the program since this was last ruled out. */
    boolean calledBack;
    String lastLine;

    final Activity activity = new Activity();
    /** Orders its start before it, and its end before whoever finds that it has ended. */
    final Variable life = new Variable();
    /** Stands for whether it has been started. */
    final Variable birth = new Variable();
    final Guide.Reads reads = new Guide.Reads();
    private final Variable interrupts = new Variable();
    private final Variable permit = new Variable();
    private boolean interrupted;
    private boolean hasPermit;
    private long draws;
    private int printedAt = -1;

    /** Why a task cannot go on, and what would let it. */
    static final class Wait {
        final Reason reason;
        /** The monitor or lock that it wants, if it wants one. */
        final Variable lock;
        final BooleanSupplier ready;
        final boolean interruptible;
        final long nanos;
        long deadline;
        /** Whether it ends a step of the exact phase even if it need not wait. */
        boolean isGuard;

        Wait(Reason reason, Variable lock, BooleanSupplier ready, boolean interruptible,
                long nanos) {
            this.reason = reason;
            this.lock = lock;
            this.ready = ready;
            this.interruptible = interruptible;
            this.nanos = nanos;
        }
    }

    public Task(Scheduler scheduler, Thread thread, boolean inheritsLocals) {
        this.scheduler = scheduler;
        this.thread = thread;
        history = scheduler.history;
        carrier = scheduler.carriers.reserve(inheritsLocals);
    }

    /** The calling task. Throws if its run is over, so that nothing more can happen in it. */
    public static Task current() {
        Task me = calling();
        if (me.scheduler.isOver()) {
            throw me.carrier.abort();
        } else if (me.scheduler.isHistoryFull()) {
            throw me.scheduler.end(Ending.SPENT);
        }
        return me;
    }

    /** The calling task, for the few hooks that must not throw. */
    static Task calling() {
        Thread thread = Thread.currentThread();
        if (thread instanceof Carrier) {
            return ((Carrier) thread).task;
        }
        // Java does not promise to clear up after an object, so to fail there changes nothing.
        if (!List.of("Finalizer", "Common-Cleaner").contains(thread.getName())) {
            Scheduler.latest.unsupported("its code is run on a thread of the library's");
        }
        throw new IllegalStateException("this thread is not scheduled");
    }

    /** All that a task did happens before another finds that it has ended. */
    public boolean isAlive() {
        if (done) {
            history.acquire(calling(), life);
        } else {
            history.depend(calling(), life);
        }
        return index >= 0 && !done;
    }

    /** No event shows who asks, so it is for what a task is to wait for. */
    public boolean hasEnded() {
        history.blur(calling());
        return done;
    }

    /** In the exact phase, a join ends a step, and the next begins once the other has ended. */
    public void guardJoin(Task other, long nanos) {
        history.depend(this, other.birth);
        if (canGuard() && other.index >= 0 && !isInterrupted()) {
            guard(new Wait(Reason.JOIN, other.life, () -> other.done, true, nanos));
        }
    }

    boolean canGuard() {
        return history.isExact() && history.hasCompany && mayLeave();
    }

    /** Waits until it can go on, or else only until the exact phase is over. */
    void guard(Wait wait) {
        BooleanSupplier ready = () -> !history.isExact() || wait.ready.getAsBoolean();
        Wait guard = new Wait(wait.reason, wait.lock, ready, wait.interruptible, wait.nanos);
        guard.isGuard = true;
        scheduler.block(this, guard);
    }

    void dependOnInterrupts(Wait wait) {
        if (wait != null && wait.interruptible) {
            history.depend(calling(), interrupts);
        }
    }

    /** Orders all that the calling task has done before this one, which has yet to start. */
    public void comesAfterCaller() {
        history.release(current(), life);
    }

    public Thread.State state() {
        if (!isAlive()) {
            return done ? Thread.State.TERMINATED : Thread.State.NEW;
        }
        scheduler.leaveExactPhase();
        if (wait == null || canRun(scheduler.now())) {
            return Thread.State.RUNNABLE;
        }
        if (wait.reason == Reason.INITIALISER) {
            return Thread.State.RUNNABLE;
        } else if (wait.reason == Reason.MONITOR) {
            return Thread.State.BLOCKED;
        }
        return wait.deadline == NEVER ? Thread.State.WAITING : Thread.State.TIMED_WAITING;
    }

    public boolean isInterrupted() {
        if (interrupted) {
            history.acquire(calling(), interrupts);
        } else {
            history.depend(calling(), interrupts);
        }
        return interrupted;
    }

    public void interrupt() {
        if (wait != null && wait.isGuard && wait.interruptible) {
            scheduler.leaveExactPhase();
        }
        history.add(current(), Op.RELEASE, interrupts, 0, 0);
        if (!interrupted) {
            history.add(current(), Op.INTERRUPT, null, index, History.CHANGES);
            interrupted = true;
            scheduler.changed();
        }
    }

    /** Clears the interrupt flag, and says whether it was set. */
    public boolean takeInterrupt() {
        boolean was = isInterrupted();
        if (was) {
            history.affect(this, interrupts);
        }
        interrupted = false;
        return was;
    }

    public void checkInterrupt() throws InterruptedException {
        if (takeInterrupt()) {
            throw new InterruptedException();
        }
    }

    public void stop(Error cause) {
        scheduler.leaveExactPhase();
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

    /** False if the time ran out first. */
    public boolean await(Reason reason, BooleanSupplier ready, long nanos)
            throws InterruptedException {
        boolean isReady = scheduler.block(this, new Wait(reason, null, ready, true, nanos));
        if (!isReady) {
            checkInterrupt();
        }
        return isReady;
    }

    /** As LockSupport.park, on which the JDK builds all of its locks, queues and pools. */
    public void park(Reason reason, Object lock, long nanos) {
        history.affect(this, permit);
        history.depend(this, interrupts);
        if (!hasPermit && !interrupted && !(reason == Reason.UNPARK && wakesSpuriously())) {
            Variable wanted = lock == null ? null : scheduler.shadows.of(lock).lock();
            scheduler.block(this, new Wait(reason, wanted, () -> hasPermit, true, nanos));
            if (!reason.isForLock()) {
                wokeUp();
            }
        }
        history.affect(this, permit);
        if (hasPermit) {
            hasPermit = false;
            history.acquire(this, permit);
        }
    }

    public void unpark() {
        Task me = current();
        history.release(me, permit);
        history.depend(me, birth);
        dependOnInterrupts(wait);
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

    /** The next of this task's random numbers, which depend on the seed and on no other task. */
    public long entropy() {
        history.blur(this);
        return Rng.mix(scheduler.plan.seed + ((long) index << 40) + ++draws);
    }

    /** Notes a random draw, or the like, which may let a loop end although nothing changed. */
    public void markNondeterministic() {
        activity.consulted(this, Deed.CHANCE);
    }

    /** Moves on a library object whose state cannot be seen, and which other tasks may share. */
    public void moveOn(Object opaque) {
        markNondeterministic();
        if (history.isExact() && opaque != null && !(opaque instanceof ThreadLocal)) {
            history.affect(this, scheduler.shadows.of(opaque).state());
        }
    }

    /** The program itself asks the time. */
    public long askTime() {
        history.blur(this);
        return readClock();
    }

    /** Asking takes time, so a loop that waits for a moment to come will see it come. */
    public long readClock() {
        activity.consulted(this, Deed.CLOCK);
        return scheduler.progress.now += Progress.STEP_NANOS;
    }

    /** Notes text that it has put together or is writing. */
    public void composed(String text) {
        scheduler.composed(this, site, text);
    }

    public void printed() {
        if (printedAt != history.events) {
            history.add(this, Op.PRINT, 0);
            printedAt = history.events;
        }
    }

    /** Another task may get in between a wake-up and what follows it. */
    void wokeUp() {
        scheduler.point(this, site);
    }

    /** False while it may hold a real lock, which no other task could then pass. */
    boolean mayLeave() {
        calledBack = calledBack && Carrier.mayHoldRealLock();
        return !calledBack;
    }

    boolean canRun(long now) {
        if (wait == null) {
            return hasBegun || scheduler.hasRoom();
        }
        return wait.deadline <= now || wait.interruptible && interrupted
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
