package cardring.model;

import cardring.engine.Locks;
import cardring.engine.Reason;
import cardring.engine.Strand;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** Replaces the JDK's class. Waiters are served in order, which both kinds of lock allow. */
public class ReentrantLock implements Lock {
    private final Locks locks = Strand.current().scheduler.locks;
    /** Not {@code this}, whose monitor is a different lock. */
    private final Object key = new Object();

    public ReentrantLock() {}

    public ReentrantLock(boolean fair) {}

    @Override
    public void lock() {
        locks.acquire(Strand.current(), Reason.LOCK, key);
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        locks.tryAcquire(Strand.current(), key, Strand.NEVER);
    }

    @Override
    public boolean tryLock() {
        return locks.tryAcquire(Strand.current(), key);
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        return locks.tryAcquire(Strand.current(), key, unit.toNanos(time));
    }

    @Override
    public void unlock() {
        if (!locks.release(Strand.current(), key)) {
            throw new IllegalMonitorStateException();
        }
    }

    public boolean isLocked() {
        return !locks.isFree(key);
    }

    public boolean isHeldByCurrentThread() {
        return getHoldCount() > 0;
    }

    public int getHoldCount() {
        return locks.holdCount(Strand.current(), key);
    }

    @Override
    public Condition newCondition() {
        return new WaitSet();
    }

    private final class WaitSet implements Condition {
        @Override
        public void await() throws InterruptedException {
            await(Strand.NEVER, TimeUnit.NANOSECONDS);
        }

        @Override
        public boolean await(long time, TimeUnit unit) throws InterruptedException {
            return locks.await(Strand.current(), Reason.SIGNAL, key, this, unit.toNanos(time));
        }

        @Override
        public long awaitNanos(long nanos) throws InterruptedException {
            long began = Clocks.nanoTime();
            await(nanos, TimeUnit.NANOSECONDS);
            return nanos - (Clocks.nanoTime() - began);
        }

        @Override
        public boolean awaitUntil(Date deadline) throws InterruptedException {
            return await(deadline.getTime() - Clocks.currentTimeMillis(), TimeUnit.MILLISECONDS);
        }

        @Override
        public void awaitUninterruptibly() {
            try {
                await();
            } catch (InterruptedException interrupted) {
                awaitUninterruptibly();
                Strand.current().interrupt();
            }
        }

        @Override
        public void signal() {
            locks.checkHeld(Strand.current(), key);
            locks.signal(this, false);
        }

        @Override
        public void signalAll() {
            locks.checkHeld(Strand.current(), key);
            locks.signal(this, true);
        }
    }
}
