package cardring.model;

import cardring.engine.Task;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;

/** Replaces the JDK's class. */
public final class Executors {
    private Executors() {}

    public static ExecutorService newFixedThreadPool(int size) {
        return newFixedThreadPool(size, defaultThreadFactory());
    }

    public static ExecutorService newFixedThreadPool(int size, ThreadFactory factory) {
        return new ThreadPoolExecutor(size, Task.NEVER, factory);
    }

    public static ExecutorService newSingleThreadExecutor() {
        return newFixedThreadPool(1);
    }

    public static ExecutorService newCachedThreadPool() {
        return newCachedThreadPool(defaultThreadFactory());
    }

    /** No thread is ever found idle in time, which the JDK allows, so each task gets its own. */
    public static ExecutorService newCachedThreadPool(ThreadFactory factory) {
        return new ThreadPoolExecutor(Integer.MAX_VALUE, 0, factory);
    }

    public static ThreadFactory defaultThreadFactory() {
        int[] made = {0};
        return body -> {
            Thread thread = new ManagedThread(body, "pool-1-thread-" + ++made[0]);
            thread.setDaemon(false);
            return thread;
        };
    }
}
