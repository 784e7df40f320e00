package cardring.engine;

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

    /** The order in which it was started, main being 0; or -1 until then. */
    int index = -1;
    Carrier carrier;
    boolean done;
    boolean interrupted;
    /** Thrown at its next step, for Thread.stop. */
    Error pendingStop;

    /** Where it is in the program, and how often it has been at each site. */
    int site;
    int[] visits;
    /** Null unless it is blocked. */
    Wait wait;
    /** Null unless it is being held back. */
    Pause pause;
    /** Each monitor and lock that it holds, once for each time that it was taken. */
    final List<Object> held = new ArrayList<>();
    /** The monitors of the synchronized methods that it is in, innermost last. */
    final List<Object> methodMonitors = new ArrayList<>();
    /** Just before it took the outermost of the locks that it holds. */
    DelayCandidates.DelayCandidate lastLock;
    /** The wait set that it is in, until it is notified. */
    Object waitSet;
    /** The call on a plain collection that it is about to make. */
    Races.Call pendingCall;
    /** Whether library code may have called back into the program since this was last ruled out. */
    boolean calledBack;

    final Activity activity = new Activity();
    final Label label = new Label();
    private long draws;

    /** Why a task cannot go on, and what would let it. */
    static final class Wait {
        final Reason reason;
        final Object resource;
        final BooleanSupplier ready;
        final boolean interruptible;
        final long deadline;

        Wait(Reason reason, Object resource, BooleanSupplier ready, boolean interruptible, long deadline) {
            this.reason = reason;
            this.resource = resource;
            this.ready = ready;
            this.interruptible = interruptible;
            this.deadline = deadline;
        }
    }

    /** A delay in force: the task stays put until this step or this time, whichever is first. */
    static final class Pause {
        final long untilStep;
        final long untilTime;

        Pause(long untilStep, long untilTime) {
            this.untilStep = untilStep;
            this.untilTime = untilTime;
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

    public boolean isAlive() {
        return index >= 0 && !done;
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
        return interrupted;
    }

    public void interrupt() {
        if (!interrupted) {
            interrupted = true;
            scheduler.changed();
        }
    }

    /** Clears the interrupt flag, and says whether it was set. */
    public boolean takeInterrupt() {
        boolean was = interrupted;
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

    /**
     * Blocks until {@code ready} holds, behind any task that already waits for the same resource.
     * If it holds at once, the interrupt flag is not looked at.
     *
     * @return false if the time ran out first
     */
    public boolean await(Reason reason, Object resource, BooleanSupplier ready, long nanos)
            throws InterruptedException {
        if (scheduler.block(this, new Wait(reason, resource, ready, true, scheduler.deadline(nanos)))) {
            return true;
        }
        checkInterrupt();
        return false;
    }

    public void awaitUninterruptibly(Reason reason, Object resource, BooleanSupplier ready) {
        scheduler.block(this, new Wait(reason, resource, ready, false, NEVER));
    }

    /** The next of this task's random numbers, which depend on the seed and on no other task. */
    public long entropy() {
        return Rng.mix(scheduler.seed + ((long) index << 40) + ++draws);
    }

    /** Notes something that may let a loop end although no variable changed, such as a random draw. */
    public void markNondeterministic() {
        activity.markNondeterministic(scheduler.progress);
    }

    /** Notes that it changed a variable or a collection, as any player must to take a turn. */
    public void worked() {
        activity.worked |= scheduler.report.tasks.size() > 1;
        scheduler.changed();
    }

    /** Ends the run as unsupported if the exception may be the scheduler's doing. */
    public void disownIfOurs(Throwable thrown) {
        Crash.disownIfOurs(this, thrown);
    }

    boolean canRun(long now) {
        return wait == null || wait.deadline <= now || wait.interruptible && interrupted || wait.ready.getAsBoolean();
    }

    void deliverDoom() {
        if (pendingStop != null) {
            Error cause = pendingStop;
            pendingStop = null;
            waitSet = null;
            throw cause;
        }
    }
}
