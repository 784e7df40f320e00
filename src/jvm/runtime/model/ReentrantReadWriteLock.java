package cardring.model;

import cardring.engine.Reason;
import cardring.engine.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/** Replaces the JDK's class, but for conditions of the write lock. */
public class ReentrantReadWriteLock implements ReadWriteLock {
    private final ReadLock read = new ReadLock();
    private final WriteLock write = new WriteLock();

    public ReentrantReadWriteLock() {}

    public ReentrantReadWriteLock(boolean fair) {}

    @Override
    public ReadLock readLock() {
        return read;
    }

    @Override
    public WriteLock writeLock() {
        return write;
    }

    public final class ReadLock extends Side {
        private ReadLock() {}

        @Override
        boolean admits(Task me) {
            return write.holders.isEmpty() || write.holders.contains(me);
        }
    }

    public final class WriteLock extends Side {
        private WriteLock() {}

        @Override
        boolean admits(Task me) {
            return holders.contains(me) || holders.isEmpty() && read.holders.isEmpty();
        }
    }

    /** One of the two locks. */
    public abstract class Side implements Lock {
        /** Each holder, once for each time that it took the lock. */
        final List<Task> holders = new ArrayList<>();

        Side() {}

        abstract boolean admits(Task me);

        @Override
        public void lock() {
            Task me = Task.current();
            me.awaitUninterruptibly(Reason.LOCK, read, () -> admits(me));
            holders.add(me);
        }

        @Override
        public void lockInterruptibly() throws InterruptedException {
            tryLock(Task.NEVER, TimeUnit.NANOSECONDS);
        }

        @Override
        public boolean tryLock() {
            Task me = Task.current();
            me.markNondeterministic();
            return admits(me) && holders.add(me);
        }

        @Override
        public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
            Task me = Task.current();
            me.checkInterrupt();
            return me.await(Reason.LOCK, read, () -> admits(me), unit.toNanos(time)) && holders.add(me);
        }

        @Override
        public void unlock() {
            if (!holders.remove(Task.current())) {
                throw new IllegalMonitorStateException();
            }
        }

        @Override
        public Condition newCondition() {
            throw Task.current().scheduler.unsupported("it uses a condition of a ReentrantReadWriteLock");
        }
    }
}
