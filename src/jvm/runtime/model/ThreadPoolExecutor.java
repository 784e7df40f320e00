package cardring.model;

import cardring.engine.Reason;
import cardring.engine.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Replaces the JDK's class, for the fixed and cached pools that {@link Executors} makes. */
public final class ThreadPoolExecutor extends AbstractExecutorService {
    private final int size;
    private final long keepAliveNanos;
    private final ThreadFactory factory;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final List<Thread> workers = new ArrayList<>();
    private boolean shutdown;
    private boolean stopped;

    ThreadPoolExecutor(int size, long keepAliveNanos, ThreadFactory factory) {
        if (size <= 0) {
            throw new IllegalArgumentException();
        }
        this.size = size;
        this.keepAliveNanos = keepAliveNanos;
        this.factory = factory;
    }

    @Override
    public void execute(Runnable task) {
        Objects.requireNonNull(task);
        if (shutdown) {
            throw new RejectedExecutionException("the executor has been shut down");
        }
        if (workers.size() < size) {
            hire(task);
        } else {
            tasks.add(task);
        }
        Task.current().scheduler.changed();
    }

    @Override
    public void shutdown() {
        shutdown = true;
    }

    @Override
    public List<Runnable> shutdownNow() {
        shutdown = true;
        stopped = true;
        List<Runnable> dropped = new ArrayList<>(tasks);
        tasks.clear();
        new ArrayList<>(workers).forEach(Thread::interrupt);
        return dropped;
    }

    @Override
    public boolean isShutdown() {
        return shutdown;
    }

    @Override
    public boolean isTerminated() {
        return shutdown && workers.isEmpty();
    }

    @Override
    public boolean awaitTermination(long time, TimeUnit unit) throws InterruptedException {
        return Task.current().await(Reason.TASK, null, this::isTerminated, unit.toNanos(time));
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> all, long time, TimeUnit unit) {
        throw Task.current().scheduler.unsupported("it uses ExecutorService.invokeAll with a time limit");
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return new FutureTask<>(task, result);
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return new FutureTask<>(task);
    }

    private void hire(Runnable first) {
        Thread worker = factory.newThread(() -> work(first));
        workers.add(worker);
        worker.start();
    }

    private void work(Runnable first) {
        Task me = Task.current();
        try {
            for (Runnable task = first; task != null; task = nextTask(me)) {
                if (!stopped) {
                    me.takeInterrupt();
                }
                task.run();
            }
        } finally {
            Task.current().scheduler.changed();
            workers.remove(me.thread);
            // A worker that a task's exception killed is replaced.
            if (!tasks.isEmpty()) {
                hire(tasks.remove());
            }
        }
    }

    private Runnable nextTask(Task me) {
        while (true) {
            try {
                me.await(Reason.WORK, this, () -> shutdown || !tasks.isEmpty(), keepAliveNanos);
                return tasks.poll();
            } catch (InterruptedException meantForATask) {
                // An idle worker carries on.
            }
        }
    }
}
