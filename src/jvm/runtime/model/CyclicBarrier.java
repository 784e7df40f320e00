package cardring.model;

import cardring.engine.Reason;
import cardring.engine.Task;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Replaces the JDK's class. */
public class CyclicBarrier {
    private final int parties;
    private final Runnable action;
    /** Held while the action runs, during which other threads may be scheduled. */
    private final ReentrantLock lock = new ReentrantLock();
    private Generation generation = new Generation();

    private static final class Generation {
        int arrived;
        boolean passed;
        boolean broken;
    }

    public CyclicBarrier(int parties) {
        this(parties, null);
    }

    public CyclicBarrier(int parties, Runnable action) {
        if (parties <= 0) {
            throw new IllegalArgumentException();
        }
        this.parties = parties;
        this.action = action;
    }

    public int await() throws InterruptedException, BrokenBarrierException {
        return arrive(Task.NEVER);
    }

    public int await(long time, TimeUnit unit) throws InterruptedException, BrokenBarrierException, TimeoutException {
        int index = arrive(unit.toNanos(time));
        if (index < 0) {
            throw new TimeoutException();
        }
        return index;
    }

    public int getParties() {
        return parties;
    }

    public int getNumberWaiting() {
        return current().broken ? 0 : generation.arrived;
    }

    public boolean isBroken() {
        return current().broken;
    }

    public void reset() {
        current().broken = true;
        generation = new Generation();
    }

    private Generation current() {
        lock.lock();
        lock.unlock();
        return generation;
    }

    /** The arrival index, or -1 if the time ran out. */
    private int arrive(long nanos) throws InterruptedException, BrokenBarrierException {
        Task me = Task.current();
        Generation mine = current();
        if (mine.broken) {
            throw new BrokenBarrierException();
        }
        try {
            me.checkInterrupt();
            int index = parties - ++mine.arrived;
            if (index == 0) {
                trip(mine);
            }
            // Once all have arrived, neither a time-out nor an interrupt can undo it.
            if (!me.await(Reason.BARRIER, null, () -> mine.arrived == parties || mine.broken, nanos)) {
                return -1;
            }
            current();
            if (!mine.passed) {
                throw new BrokenBarrierException();
            }
            return index;
        } finally {
            mine.broken |= !mine.passed;
        }
    }

    private void trip(Generation mine) {
        lock.lock();
        try {
            if (action != null) {
                action.run();
            }
            mine.passed = true;
            generation = new Generation();
        } finally {
            lock.unlock();
        }
    }
}
