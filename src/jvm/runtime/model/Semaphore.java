package cardring.model;

import cardring.engine.Reason;
import cardring.engine.Task;
import java.util.concurrent.TimeUnit;

/** Replaces the JDK's class. */
public class Semaphore {
    private int permits;

    public Semaphore(int permits) {
        this.permits = permits;
    }

    public Semaphore(int permits, boolean fair) {
        this(permits);
    }

    public void acquire() throws InterruptedException {
        acquire(1);
    }

    public void acquire(int count) throws InterruptedException {
        tryAcquire(count, Task.NEVER, TimeUnit.NANOSECONDS);
    }

    public void acquireUninterruptibly() {
        Task.current().awaitUninterruptibly(Reason.PERMIT, this, () -> permits > 0);
        permits--;
    }

    public boolean tryAcquire() {
        return tryAcquire(1);
    }

    public boolean tryAcquire(int count) {
        if (permits < count) {
            Task.current().markNondeterministic();
            return false;
        }
        permits -= count;
        return true;
    }

    public boolean tryAcquire(long time, TimeUnit unit) throws InterruptedException {
        return tryAcquire(1, time, unit);
    }

    public boolean tryAcquire(int count, long time, TimeUnit unit) throws InterruptedException {
        Task me = Task.current();
        me.checkInterrupt();
        return me.await(Reason.PERMIT, this, () -> permits >= count, unit.toNanos(time)) && tryAcquire(count);
    }

    public void release() {
        release(1);
    }

    public void release(int count) {
        permits += count;
    }

    public int availablePermits() {
        return permits;
    }
}
