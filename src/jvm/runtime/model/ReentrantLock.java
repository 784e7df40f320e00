package cardring.model;

import cardring.engine.Locks;
import cardring.engine.Reason;
import cardring.engine.Task;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** Replaces the JDK's class. Waiters are served in order, which both kinds of lock allow. */
public class ReentrantLock implements Lock {
    private final Locks locks = Task.current().scheduler.locks;
    /** Not {@code this}, whose monitor is a different lock. */
    private final Object key = new Object();

    public ReentrantLock() {}

    public ReentrantLock(boolean fair) {}

    @Override
    public void lock() {
        locks.acquire(Task.current(), Reason.LOCK, key);
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        locks.tryAcquire(Task.current(), key, Task.NEVER);
    }

    @Override
    public boolean tryLock() {
        return locks.tryAcquire(Task.current(), key);
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        return locks.tryAcquire(Task.current(), key, unit.toNanos(time));
    }

    @Override
    public void unlock() {
        if (!locks.release(Task.current(), key)) {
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
        return locks.holdCount(Task.current(), key);
    }

    @Override
    public Condition newCondition() {
        return new WaitSet();
    }

    private final class WaitSet implements Condition {
        @Override
        public void await() throws InterruptedException {
            await(Task.NEVER, TimeUnit.NANOSECONDS);
        }

        @Override
        public boolean await(long time, TimeUnit unit) throws InterruptedException {
            return locks.await(Task.current(), Reason.SIGNAL, key, this, unit.toNanos(time));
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
                Task.current().interrupt();
            }
        }

        @Override
        public void signal() {
            locks.checkHeld(Task.current(), key);
            locks.signal(this, false);
        }

        @Override
        public void signalAll() {
            locks.checkHeld(Task.current(), key);
            locks.signal(this, true);
        }
    }
}
