import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Programs whose ending the scheduler must get exactly right. The argument says which. */
public final class Troubles {
    private static boolean done;
    private static int runs;

    static final class North {
        static final int TOLL = nap() + South.TOLL;
    }

    static final class South {
        static final int TOLL = nap() + North.TOLL;
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        List<Integer> list = new ArrayList<>();
        List<String> log = new ArrayList<>();
        switch (args[0]) {
            case "deadlock":
                synchronized (lock) {
                    start(() -> {
                        synchronized (lock) { // wants the lock
                            done = true;
                        }
                    }).join();
                }
                break;
            case "busy-waits":
                start(() -> {
                    while (!done) { // spins
                        done = new HashSet<>(list).add(1) && !list.isEmpty();
                    }
                });
                while (!done) {
                    Thread.sleep(10);
                }
                break;
            case "reminders":
                ScheduledExecutorService clock = Executors.newScheduledThreadPool(1);
                clock.schedule(() -> System.out.println("one"), 1, TimeUnit.HOURS);
                clock.schedule(() -> System.out.println("two"), 2, TimeUnit.HOURS);
                clock.shutdown();
                break;
            case "futures":
                ExecutorService pool = Executors.newSingleThreadExecutor();
                pool.submit(() -> Objects.requireNonNull(null, "unseen"));
                try {
                    pool.submit(() -> Objects.requireNonNull(null, "seen")).get();
                } catch (ExecutionException expected) {
                    pool.shutdown();
                }
                break;
            case "roused often":
                start(() -> {
                    while (runs < 40) {
                        Thread.onSpinWait();
                    }
                });
                for (int i = 1; i <= 40; i++) {
                    Thread.sleep(1);
                    runs = i;
                }
                break;
            case "slow":
                start(() -> {
                    while (!done) {
                        Thread.yield();
                    }
                });
                Thread.sleep(300_000);
                done = true;
                break;
            case "swallows":
                Thread daemon = new Thread(Troubles::swallowEverything);
                daemon.setDaemon(true);
                daemon.start();
                Thread.sleep(1);
                break;
            case "crash":
                start(() -> list.remove(0)); // throws
                break;
            case "abandons":
                Lock abandoned = new ReentrantLock();
                start(abandoned::lock).join();
                abandoned.lock();
                break;
            case "starves":
                new LinkedBlockingQueue<>().take();
                break;
            case "gives up":
                Thread forgotten = start(() -> LockSupport.parkNanos(Long.MAX_VALUE));
                forgotten.join(500);
                forgotten.interrupt();
                break;
            case "gives up on a task":
                FutureTask<Void> endless = new FutureTask<>(() -> LockSupport.parkNanos(Long.MAX_VALUE), null);
                start(endless::run);
                try {
                    endless.get(500, TimeUnit.MILLISECONDS);
                } catch (TimeoutException expected) {
                    endless.cancel(true);
                }
                break;
            case "is patient":
                Thread slow = start(() -> LockSupport.parkNanos(60_000_000_000L));
                slow.join(5_000);
                slow.join();
                break;
            case "ends":
                start(Troubles::loopsThatEnd).join();
                for (Thread thread : List.of(start(Troubles::drain), start(Troubles::drain))) {
                    thread.join();
                }
                break;
            case "dines":
                for (int i = 0; i < 2; i++) {
                    start(() -> {
                        while (true) {
                            synchronized (lock) {
                                System.out.println("eating");
                            }
                        }
                    });
                }
                break;
            case "dithers":
                start(() -> {
                    while (done || runs == 0) {
                        done = !done;
                    }
                }).join();
                break;
            case "asserts":
                assert done;
                break;
            case "logs":
                start(() -> log.add("turn " + runs)).join(); // composes
                log.forEach(System.out::println);
                System.out.printf("%d left%n", 3); // formats
                break;
            case "asks":
                System.out.print("name? ");
                System.out.print(new Scanner(System.in).nextLine() + new Scanner(System.in).nextLine());
                break;
            case "polls":
                System.out.print("name? ");
                while (System.in.available() == 0) {
                    Thread.sleep(10);
                }
                System.out.print(new Scanner(System.in).nextLine());
                break;
            case "wordy":
                for (int i = 0; i < 20_000; i++) {
                    System.out.println("line " + i);
                }
                break;
            case "babbles":
                while (true) {
                    System.out.println("line " + runs++);
                }
            case "varies":
                Set<Object> set = new HashSet<>(List.of(lock, new int[0], Thread.currentThread(), Thread.State.NEW));
                System.out.print(runs++ + " " + set + Set.of("a", "b", "c", "d") + Math.random() + new java.util.SplittableRandom().nextInt() + java.time.LocalTime.now() + new Thread().getName() + System.nanoTime());
                break;
            case "copies":
                for (String text = ""; text.length() < 200_000; ) {
                    text += "a log that grows by one line after another";
                }
                break;
            case "counts":
                start(() -> {
                    while (runs < 10_000_000) {
                        runs++;
                    }
                }).join();
                break;
            case "tallies":
                start(() -> {
                    for (int mine = 0; !done; mine++) {
                        if (++runs % 1_000 == 0) {
                            System.out.println(mine + " looks of " + runs);
                        }
                    }
                }).join();
                break;
            case "computes":
                start(() -> {
                    long n = 27;
                    int[] own = new int[500_000];
                    for (int i = 0; i < own.length; i++) {
                        own[i] = i;
                    }
                    for (int i = 0; i < 20_000; i++) {
                        for (n = i + 1; n != 1; ) {
                            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
                        }
                    }
                }).join();
                break;
            case "interleaves":
                for (String name : List.of("a", "b", "c")) {
                    start(() -> {
                        System.out.print(name);
                        synchronized (lock) {
                            lock.notify();
                            await(lock, ++runs < 3 ? 5 : 1);
                        }
                        System.out.print(name);
                    });
                }
                break;
            case "initialisers":
                start(() -> runs = South.TOLL);
                runs = North.TOLL;
                break;
            case "serves":
            case "is not woken":
                start(() -> {
                    while (true) {
                        synchronized (list) {
                            while (list.isEmpty()) {
                                await(list, 0);
                            }
                            list.remove(0);
                        }
                    }
                });
                nap();
                synchronized (list) {
                    list.add(1);
                    if (args[0].equals("serves")) {
                        list.notify();
                    }
                }
                break;
            case "keeps limits":
                Thread.sleep(1_000);
                CompletableFuture.runAsync(() -> list.add(1)).orTimeout(1, TimeUnit.SECONDS).join();
                Thread worker = start(() -> Thread.currentThread().isInterrupted());
                for (long end = System.currentTimeMillis() + 2_000; worker.isAlive(); Thread.sleep(500)) {
                    if (System.currentTimeMillis() > end) {
                        throw new IllegalStateException();
                    }
                }
                break;
            case "crowd":
                for (int i = 0; i < 600; i++) {
                    start(() -> runs++);
                }
                break;
            case "reflects":
                Object.class.getMethod("notify").invoke(lock);
                break;
            default:
                try {
                    new ConcurrentHashMap<>().forEach(1, (key, value) -> runs++); // is not modelled
                } catch (Throwable anything) {
                    System.out.print("caught");
                }
        }
    }

    private static int nap() {
        LockSupport.parkNanos(1_000_000);
        return 1;
    }

    private static void await(Object monitor, long millis) {
        try {
            monitor.wait(millis);
        } catch (InterruptedException never) {
            throw new AssertionError(never);
        }
    }

    private static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    /** Its first lap looks at something shared, and changes only a queue of its own. */
    private static void drain() {
        LinkedList<Integer> queue = new LinkedList<>(List.of(1, 2));
        while (!queue.isEmpty() && !done) {
            queue.poll();
        }
    }

    /** Loops of every shape that end by themselves, and change nothing that another could see. */
    private static void loopsThatEnd() {
        String text = "1\n".repeat(3_000);
        for (int from = 0; from < text.length() && !done; ) {
            int end = text.indexOf('\n', from);
            from = end + 1;
        }
        for (String rest = text; !rest.isEmpty() && !done; ) {
            rest = rest.substring(2);
        }
        Iterator<Integer> items = Collections.nCopies(3_000, 1).iterator();
        while (true) {
            if (!items.hasNext()) {
                break;
            }
            items.next();
        }
        for (int i = 0; i < 3_000; i++) {
            boolean again = true;
            while (again && !done) {
                again = false;
            }
        }
        for (int tries = 0; !done; LockSupport.parkNanos(1_000_000_000)) {
            if (++tries > 1_000) {
                break;
            }
        }
        try {
            for (int at = 0; true; at++) {
                String.valueOf(text.charAt(at));
            }
        } catch (IndexOutOfBoundsException end) {
            // That is how this one ends.
        }
        Random random = new Random(1);
        while (random.nextInt(20_000) != 0) {
            Thread.onSpinWait();
        }
    }

    private static void swallowEverything() {
        while (true) {
            try {
                while (true) {
                    Thread.sleep(1_000);
                }
            } catch (Throwable anything) {
                done = false;
            }
        }
    }
}
