package cardring.model;

import java.util.concurrent.Executor;

/**
 * As much of the JDK's class as its locks and CompletableFuture need. The common pool gives each
 * task a daemon thread of its own.
 */
public final class ForkJoinPool implements Executor {
    private static final ForkJoinPool COMMON = new ForkJoinPool();

    public interface ManagedBlocker {
        boolean block() throws InterruptedException;

        boolean isReleasable();
    }

    private ForkJoinPool() {}

    public static ForkJoinPool commonPool() {
        return COMMON;
    }

    public static ForkJoinPool asyncCommonPool() {
        return COMMON;
    }

    public static int getCommonPoolParallelism() {
        return Runtime.getRuntime().availableProcessors() - 1;
    }

    public static void managedBlock(ManagedBlocker blocker) throws InterruptedException {
        boolean isDone = false;
        while (!isDone) {
            isDone = blocker.isReleasable() || blocker.block();
        }
    }

    @Override
    public void execute(Runnable task) {
        int number = Process.current().nextNumber("worker") + 1;
        Thread worker = new ManagedThread(task, "ForkJoinPool.commonPool-worker-" + number);
        worker.setDaemon(true);
        worker.start();
    }
}
