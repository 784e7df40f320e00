import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/**
 * Small cases, one for each kind of state that threads share. Each prints how it came out, and its
 * comment lists every outcome that Java allows, or says that no search can know.
 */
public final class Orders {
    interface Body {
        void run() throws Exception;
    }

    static final class Lazy {
        static final String FIRST = Thread.currentThread().getName();
    }

    static final StringBuffer SEEN = new StringBuffer();
    static final Object MONITOR = new Object();
    static volatile boolean flag;
    static volatile int count;
    static int waiting;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "volatile": // 1 2
                together(() -> count++, () -> count++);
                see(count);
                break;
            case "spin": // 2
                AtomicBoolean taken = new AtomicBoolean();
                Body add = () -> {
                    while (taken.getAndSet(true)) {
                        Thread.yield();
                    }
                    count++;
                    taken.set(false);
                };
                together(add, add);
                see(count);
                break;
            case "poll": // 0 1
                together(() -> {
                    while (!flag && count == 0) {
                        Thread.sleep(10);
                    }
                    see(count);
                }, () -> flag = true, () -> count = 1);
                break;
            case "sleep": // ab ba
                together(() -> see("a"), () -> {
                    Thread.sleep(1000);
                    see("b");
                });
                break;
            case "notify": // ab ba
                Thread one = start(() -> await("a"));
                whenWaiting(1, () -> {});
                Thread other = start(() -> await("b"));
                whenWaiting(2, MONITOR::notify);
                one.join(60_000);
                other.join(60_000);
                break;
            case "interrupt": // a interrupted
                Thread waiter = start(() -> await("a"));
                together(waiter::interrupt, () -> {
                    synchronized (MONITOR) {
                        MONITOR.notify();
                    }
                });
                waiter.join();
                break;
            case "tryLock": // true false
                Lock tried = new ReentrantLock();
                together(() -> locked(tried, () -> count++), () -> {
                    see(flag = tried.tryLock());
                    if (flag) {
                        tried.unlock();
                    }
                });
                break;
            case "condition": // ab b
                Lock lock = new ReentrantLock();
                Condition set = lock.newCondition();
                together(() -> locked(lock, () -> {
                    while (!flag) {
                        see("a");
                        set.awaitUninterruptibly();
                    }
                    see("b");
                }), () -> locked(lock, () -> {
                    flag = true;
                    set.signal();
                }));
                break;
            case "readers": // abab aabb
                ReadWriteLock both = new ReentrantReadWriteLock();
                Body read = () -> locked(both.readLock(), () -> see("a").append("b"));
                together(read, read);
                break;
            case "semaphore": // 0 1
                Semaphore permits = new Semaphore(0);
                together(permits::release, () -> see(permits.drainPermits()));
                break;
            case "queue": // a b null
                Queue<String> queue = new LinkedBlockingQueue<>();
                together(() -> queue.add("a"), () -> queue.add("b"), () -> see(queue.poll()));
                break;
            case "map": // a b
                Map<Integer, String> map = new ConcurrentHashMap<>();
                together(() -> map.putIfAbsent(0, "a"), () -> map.putIfAbsent(0, "b"));
                see(map.get(0));
                break;
            case "array": // 0 1
                int[] cells = new int[100];
                together(() -> Arrays.fill(cells, 1), () -> see(cells[70]));
                break;
            case "park": // true false
                Thread parked = start(() -> {
                    LockSupport.park();
                    see(flag);
                });
                together(parked::interrupt, () -> {
                    flag = true;
                    LockSupport.unpark(parked);
                });
                parked.join();
                break;
            case "isAlive": // true false
                see(start(() -> {}).isAlive());
                break;
            case "initialiser": // Thread-0 Thread-1
                together(() -> Lazy.FIRST.length(), () -> Lazy.FIRST.length());
                see(Lazy.FIRST);
                break;
            case "shared-random": // true false
                Random random = new Random(1);
                int first = new Random(1).nextInt();
                together(() -> random.nextInt(2 + count), () -> see(random.nextInt() + count == first));
                break;
            case "future": // true false
                FutureTask<Object> task = new FutureTask<>(() -> count = 1);
                together(task::run, () -> see(task.cancel(false)));
                break;
            case "daemon": // a ab ba
                Thread daemon = new Thread(() -> System.out.print("b"));
                daemon.setDaemon(true);
                daemon.start();
                see("a");
                break;
            case "exit": // a ab ba
                start(() -> System.out.print("b"));
                System.out.print("a");
                System.exit(0);
                break;
            case "chance": // unknown
                together(() -> count = new Random().nextInt(1000));
                break;
            case "clock": // unknown
                together(() -> flag = System.nanoTime() % 2 == 0);
                break;
            case "time-out": // unknown
                start(() -> count++).join(5);
                break;
            case "state": // unknown
                see(start(() -> count++).getState());
                break;
            default:
                throw new IllegalArgumentException(args[0]);
        }
        System.out.print(SEEN);
    }

    static StringBuffer see(Object what) {
        return SEEN.append(what);
    }

    /** Waits once, and passes the notification on. */
    static void await(String name) {
        synchronized (MONITOR) {
            try {
                waiting++;
                MONITOR.wait();
                see(name);
                MONITOR.notify();
            } catch (InterruptedException interrupted) {
                see("interrupted");
            }
        }
    }

    static void whenWaiting(int threads, Runnable action) {
        while (true) {
            synchronized (MONITOR) {
                if (waiting == threads) {
                    action.run();
                    return;
                }
            }
        }
    }

    static void locked(Lock lock, Body body) throws Exception {
        lock.lock();
        try {
            body.run();
        } finally {
            lock.unlock();
        }
    }

    static Thread start(Body body) {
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

    static void together(Body... bodies) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Body body : bodies) {
            threads.add(start(body));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
