package cardring.model;

import cardring.engine.Borrowed;
import cardring.engine.Reason;
import cardring.engine.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Replaces the JDK's class, which holds the threads of a StructuredTaskScope. */
public final class ThreadFlock extends Identified {
    private final String name;
    private final Thread owner = Threads.currentThread();
    private final List<Thread> threads = new ArrayList<>();
    private boolean isShutDown;
    private boolean isWoken;

    private ThreadFlock(String name) {
        this.name = name;
    }

    public static ThreadFlock open(String name) {
        return new ThreadFlock(name);
    }

    public String name() {
        return name;
    }

    public Thread owner() {
        return owner;
    }

    public boolean containsThread(Thread thread) {
        return threads.contains(thread);
    }

    public Stream<Thread> threads() {
        return List.copyOf(threads).stream().filter(Threads::isAlive);
    }

    public Thread start(Thread thread) {
        if (isShutDown) {
            throw new IllegalStateException("Shutdown");
        }
        threads.add(thread);
        thread.start();
        return thread;
    }

    public void shutdown() {
        isShutDown = true;
    }

    public void wakeup() {
        Borrowed.release(this);
        isWoken = true;
    }

    public boolean awaitAll() throws InterruptedException {
        await(Task.NEVER);
        return threads().count() == 0;
    }

    public boolean awaitAll(Duration limit) throws InterruptedException, TimeoutException {
        if (!await(limit.toNanos())) {
            throw new TimeoutException();
        }
        return threads().count() == 0;
    }

    public void close() {
        shutdown();
        Task.current().awaitUninterruptibly(Reason.JOIN, this::haveEnded);
        threads.forEach(Threads::isAlive);
    }

    private boolean await(long nanos) throws InterruptedException {
        boolean isOver = Task.current().await(Reason.JOIN, () -> isWoken || haveEnded(), nanos);
        isWoken = false;
        Borrowed.acquire(this);
        return isOver;
    }

    private boolean haveEnded() {
        return threads.stream().allMatch(thread -> Threads.task(thread).hasEnded());
    }
}
