package cardring.model;

import cardring.engine.Reason;
import cardring.engine.Task;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The JDK's class, but waiting under the scheduler. */
public class FutureTask<V> extends java.util.concurrent.FutureTask<V> {
    public FutureTask(Callable<V> task) {
        super(task);
    }

    public FutureTask(Runnable task, V result) {
        super(task, result);
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        Task.current().await(Reason.TASK, null, this::isDone, Task.NEVER);
        return super.get();
    }

    @Override
    public V get(long time, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (!Task.current().await(Reason.TASK, null, this::isDone, unit.toNanos(time))) {
            throw new TimeoutException();
        }
        return super.get();
    }

    /** A task's exception is kept from its thread, but must not hide a failure of ours. */
    @Override
    protected void setException(Throwable thrown) {
        Task.current().disownIfOurs(thrown);
        super.setException(thrown);
    }

    @Override
    protected void done() {
        Task.current().scheduler.changed();
    }
}
