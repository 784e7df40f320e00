package cardring.model;

import cardring.engine.Reason;
import cardring.engine.Task;
import java.util.concurrent.TimeUnit;

/** Replaces the JDK's class. */
public class CountDownLatch {
    private int count;

    public CountDownLatch(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("count < 0");
        }
        this.count = count;
    }

    public void await() throws InterruptedException {
        await(Task.NEVER, TimeUnit.NANOSECONDS);
    }

    public boolean await(long time, TimeUnit unit) throws InterruptedException {
        Task me = Task.current();
        me.checkInterrupt();
        return me.await(Reason.LATCH, null, () -> count == 0, unit.toNanos(time));
    }

    public void countDown() {
        if (count > 0) {
            count--;
            Task.current().scheduler.changed();
        }
    }

    public long getCount() {
        return count;
    }
}
