import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/**
 * Cases that Java lets end in more than one way. Each is played as often as the argument says, and
 * prints its name, every outcome that Java allows, and the outcome that it had.
 */
public final class Outcomes {
    interface Body {
        void run() throws Exception;
    }

    private static volatile int count;

    public static void main(String[] args) throws Exception {
        for (int left = Integer.parseInt(args[0]); left > 0; left--) {
            show("increments", "1 2", increments());
            show("notify", "a b", notifyOne());
            show("notify or interrupt", "notified interrupted", notifyOrInterrupt());
            show("fair lock", "waiter", fairLock());
            show("fair semaphore", "waiter", fairSemaphore());
            show("try lock", "true false", tryLock());
            show("reader behind a writer", "false", readerBehindWriter());
            show("cancel", "ran cancelled", cancel());
            show("first future", "1 2", firstFuture());
            show("end of a thread", "woken", endOfThread());
        }
    }

    static void show(String name, String allowed, Object outcome) {
        System.out.println(name + ":" + allowed + ":" + outcome);
    }

    static Thread spawn(Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception thrown) {
                throw new IllegalStateException(thrown);
            }
        });
        thread.start();
        return thread;
    }

    static void join(Thread... threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static Thread waiting(Body body) {
        Thread thread = spawn(body);
        while (thread.getState() != Thread.State.WAITING && thread.isAlive()) {
            Thread.yield();
        }
        return thread;
    }

    static Object increments() throws Exception {
        count = 0;
        join(spawn(() -> count++), spawn(() -> count++));
        return count;
    }

    static Object notifyOne() throws Exception {
        Object monitor = new Object();
        BlockingQueue<String> woken = new LinkedBlockingQueue<>();
        List<Thread> waiters = new ArrayList<>();
        for (String name : List.of("a", "b")) {
            waiters.add(waiting(() -> {
                synchronized (monitor) {
                    monitor.wait();
                }
                woken.add(name);
            }));
        }
        synchronized (monitor) {
            monitor.notify();
        }
        String first = woken.take();
        synchronized (monitor) {
            monitor.notify();
        }
        join(waiters.get(0), waiters.get(1));
        return first;
    }

    static Object notifyOrInterrupt() throws Exception {
        Object monitor = new Object();
        AtomicReference<String> how = new AtomicReference<>("notified");
        Thread waiter = waiting(() -> {
            synchronized (monitor) {
                try {
                    monitor.wait();
                } catch (InterruptedException interrupted) {
                    how.set("interrupted");
                }
            }
        });
        Thread interrupter = spawn(waiter::interrupt);
        synchronized (monitor) {
            monitor.notify();
        }
        join(waiter, interrupter);
        return how.get();
    }

    static Object fairLock() throws Exception {
        Lock lock = new ReentrantLock(true);
        return firstToEnter(lock::lock, lock::unlock);
    }

    static Object fairSemaphore() throws Exception {
        Semaphore permit = new Semaphore(1, true);
        return firstToEnter(permit::acquire, permit::release);
    }

    /** Whether a thread that has been waiting gets in before one that comes later. */
    static Object firstToEnter(Body enter, Body leave) throws Exception {
        Queue<String> order = new ConcurrentLinkedQueue<>();
        enter.run();
        Thread waiter = waiting(() -> {
            enter.run();
            order.add("waiter");
            leave.run();
        });
        leave.run();
        enter.run();
        order.add("newcomer");
        leave.run();
        waiter.join();
        return order.peek();
    }

    static Object tryLock() throws Exception {
        Lock lock = new ReentrantLock();
        Thread other = spawn(() -> {
            lock.lock();
            lock.unlock();
        });
        boolean got = lock.tryLock();
        if (got) {
            lock.unlock();
        }
        other.join();
        return got;
    }

    static Object readerBehindWriter() throws Exception {
        ReadWriteLock both = new ReentrantReadWriteLock();
        AtomicBoolean passed = new AtomicBoolean();
        both.readLock().lock();
        Thread writer = waiting(() -> {
            both.writeLock().lock();
            both.writeLock().unlock();
        });
        join(spawn(() -> passed.set(both.readLock().tryLock(1, TimeUnit.MILLISECONDS))));
        both.readLock().unlock();
        writer.join();
        return passed;
    }

    static Object cancel() {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        boolean isCancelled = pool.submit(() -> count++).cancel(false);
        pool.shutdown();
        return isCancelled ? "cancelled" : "ran";
    }

    static Object firstFuture() {
        return CompletableFuture.anyOf(
                CompletableFuture.supplyAsync(() -> 1), CompletableFuture.supplyAsync(() -> 2))
                .join();
    }

    /** A thread cannot end while its monitor is held, so this wake-up is never missed. */
    static Object endOfThread() throws Exception {
        Thread thread = new Thread(() -> count++);
        synchronized (thread) {
            thread.start();
            thread.wait();
        }
        return "woken";
    }
}
