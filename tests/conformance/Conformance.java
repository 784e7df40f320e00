import java.io.*;
import java.lang.invoke.*;
import java.nio.file.*;
import java.security.SecureRandom;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.stream.*;

/**
 * One case for each modelled primitive. A case prints the same in every legal schedule, so the
 * model conforms if it prints what the real JVM does.
 */
public final class Conformance {
    interface Step {
        Object run() throws Exception;
    }

    interface Body {
        void run() throws Exception;
    }

    private static final TimeUnit MS = TimeUnit.MILLISECONDS;
    private static int counter;
    private static volatile boolean flag;

    public static void main(String[] args) throws Exception {
        Map<String, Body> cases = new LinkedHashMap<>();
        cases.put("monitors", Conformance::monitors);
        cases.put("wait and notify", Conformance::waitAndNotify);
        cases.put("threads", Conformance::threads);
        cases.put("interrupts", Conformance::interrupts);
        cases.put("thread groups", Conformance::groups);
        cases.put("clocks", Conformance::clocks);
        cases.put("locks", Conformance::locks);
        cases.put("conditions", Conformance::conditions);
        cases.put("own condition", Conformance::ownCondition);
        cases.put("read-write locks", Conformance::readWriteLocks);
        cases.put("semaphores", Conformance::semaphores);
        cases.put("latches", Conformance::latches);
        cases.put("barriers", Conformance::barriers);
        cases.put("queues", Conformance::queues);
        cases.put("executors", Conformance::executors);
        cases.put("pending interrupts", Conformance::pendingInterrupts);
        cases.put("timers", Conformance::timers);
        cases.put("futures", Conformance::futures);
        cases.put("fork and join", Conformance::forkAndJoin);
        cases.put("parallel streams", Conformance::parallelStreams);
        cases.put("handles", Conformance::handles);
        cases.put("reflection", Conformance::reflection);
        cases.put("parking", Conformance::parking);
        cases.put("immutable collections", Conformance::immutables);
        cases.put("logging", Conformance::logging);
        cases.put("files", Conformance::files);
        cases.put("pipes", Conformance::pipes);
        cases.put("atomics", Conformance::atomics);
        cases.put("self-locking collections", Conformance::selfLocking);
        cases.put("callbacks", Conformance::callbacks);
        cases.put("busy-waits", Conformance::busyWaits);
        cases.put("stopping", Conformance::stopping);
        cases.put("listeners", Conformance::listeners);
        cases.put("chance and identity", Conformance::chance);
        cases.put("bytecode", Conformance::bytecode);
        cases.put("closed input", Conformance::closedInput);
        cases.put("shutdown", Conformance::shutdown);
        for (Map.Entry<String, Body> entry : cases.entrySet()) {
            System.out.print(entry.getKey() + ":");
            counter = 0;
            flag = false;
            entry.getValue().run();
            System.out.println();
        }
        System.exit(0);
    }

    static void closedInput() {
        new Scanner(System.in).close();
        see(new Scanner(System.in).hasNextLine());
        try {
            see(System.in.available());
        } catch (IOException closed) {
            see(closed.getMessage());
        }
    }

    static void see(Object value) {
        System.out.print(" " + value);
    }

    static void attempt(Step step) {
        try {
            see(step.run());
        } catch (Exception thrown) {
            see(thrown.getClass().getSimpleName());
        }
    }

    static void expect(Body body) {
        attempt(() -> {
            body.run();
            return "returned";
        });
    }

    static Thread spawn(Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception thrown) {
                see(thrown.getClass().getSimpleName());
            }
        });
        thread.start();
        return thread;
    }

    static void together(int count, Body body) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(spawn(body));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void until(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    /** Checks that a call blocks, and that an interrupt ends it. */
    static void interrupting(Body body) throws InterruptedException {
        Thread thread = spawn(body);
        until(thread, Thread.State.WAITING);
        thread.interrupt();
        thread.join();
    }

    static synchronized long bump(boolean fails) {
        counter++;
        if (fails) {
            throw new IllegalStateException();
        }
        return counter;
    }

    static void monitors() throws Exception {
        together(3, () -> bump(false));
        attempt(() -> bump(true));
        see(Thread.holdsLock(Conformance.class));
        Thread blocked;
        synchronized (Conformance.class) {
            see(bump(false));
            blocked = spawn(() -> bump(false));
            until(blocked, Thread.State.BLOCKED);
            see(counter);
        }
        blocked.join();
        see(counter);
    }

    static void waitAndNotify() throws Exception {
        Object monitor = new Object();
        expect(monitor::wait);
        expect(monitor::notify);
        Thread waiter = spawn(() -> {
            synchronized (monitor) {
                synchronized (monitor) {
                    while (!flag) {
                        monitor.wait();
                    }
                }
                see(Thread.holdsLock(monitor));
            }
        });
        synchronized (monitor) {
            monitor.wait(1);
            flag = true;
            monitor.notifyAll();
            see("notified");
        }
        waiter.join();
    }

    static final class Worker extends Thread {
        @Override
        public void start() {
            see("starting");
            super.start();
        }

        @Override
        public void run() {
            see(currentThread() == this);
        }
    }

    static void threads() throws Exception {
        Worker worker = new Worker();
        see(worker.getState() + " " + worker.isAlive() + " " + worker.isDaemon() + " " + Thread.currentThread().getName());
        new Thread("named");
        see(Integer.parseInt(new Thread().getName().substring(7)) - Integer.parseInt(worker.getName().substring(7)));
        worker.join();
        worker.start();
        worker.join();
        see(worker.getState());
        expect(worker::start);
        Thread failing = new Thread(() -> bump(true), "named");
        failing.setUncaughtExceptionHandler((thread, thrown) -> see(thread.getName()));
        synchronized (failing) {
            failing.start();
            failing.join();
        }
    }

    static void interrupts() throws Exception {
        Thread main = Thread.currentThread();
        main.interrupt();
        see(main.isInterrupted() + " " + Thread.interrupted() + " " + Thread.interrupted());
        main.interrupt();
        expect(() -> Thread.sleep(60_000));
        see(main.isInterrupted());
        interrupting(main::join);
        Object monitor = new Object();
        interrupting(() -> {
            synchronized (monitor) {
                while (!flag) {
                    monitor.wait();
                }
            }
        });
    }

    static void groups() throws Exception {
        ThreadGroup group = new ThreadGroup("group");
        Thread member = new Thread(group, () -> expect(() -> TimeUnit.MINUTES.sleep(1)));
        member.start();
        see(group.activeCount() + " " + Thread.getAllStackTraces().containsKey(member));
        member.join(1);
        see(member.isAlive());
        group.interrupt();
        member.join();
        ThreadGroup careful = new ThreadGroup("careful") {
            @Override
            public void uncaughtException(Thread thread, Throwable thrown) {
                see("handled " + thrown.getClass().getSimpleName());
            }
        };
        Thread failing = new Thread(careful, () -> bump(true));
        failing.start();
        failing.join();
    }

    static void clocks() throws Exception {
        long nanos = System.nanoTime();
        Date date = new Date();
        Thread.sleep(5);
        see(System.nanoTime() - nanos >= 5_000_000);
        see(java.time.Instant.now().isAfter(date.toInstant()));
        long deadline = System.currentTimeMillis() + 5;
        while (System.currentTimeMillis() < deadline) {
            Thread.onSpinWait();
        }
        see(java.time.Clock.systemUTC().millis() >= deadline);
        see(java.time.ZonedDateTime.now(java.time.ZoneId.of("Asia/Tokyo")).getOffset());
        expect(() -> Thread.sleep(-1));
    }

    static void pipes() throws Exception {
        PipedWriter out = new PipedWriter();
        BufferedReader in = new BufferedReader(new PipedReader(out, 2));
        new Thread(() -> {
            try (PrintWriter writer = new PrintWriter(out)) {
                writer.print("one\ntwo");
            }
        }).start();
        see(in.readLine() + in.readLine() + in.readLine());
    }

    static void locks() throws Exception {
        ReentrantLock lock = new ReentrantLock(true);
        expect(lock::unlock);
        together(3, () -> {
            lock.lock();
            counter++;
            lock.unlock();
        });
        lock.lock();
        see(counter + " " + lock.tryLock() + " " + lock.getHoldCount());
        spawn(() -> see(lock.tryLock() + " " + lock.tryLock(1, MS) + " " + lock.isLocked())).join();
        interrupting(lock::lockInterruptibly);
    }

    static void ownCondition() throws Exception {
        Condition own = new Condition() {
            public void await() { see("await"); }
            public boolean await(long time, TimeUnit unit) { return false; }
            public long awaitNanos(long nanos) { throw new UnsupportedOperationException(); }
            public boolean awaitUntil(java.util.Date date) { return false; }
            public void awaitUninterruptibly() { }
            public void signal() { }
            public void signalAll() { }
        };
        own.await();
        see(own.await(1, TimeUnit.SECONDS));
    }

    static void conditions() throws Exception {
        Lock lock = new ReentrantLock();
        Condition condition = lock.newCondition();
        expect(condition::signal);
        Thread waiter = spawn(() -> {
            lock.lock();
            while (!flag) {
                condition.awaitUninterruptibly();
            }
            see(Thread.interrupted());
            for (long left = 1_000_000; left > 0; ) {
                left = condition.awaitNanos(left);
            }
            lock.unlock();
        });
        waiter.interrupt();
        lock.lock();
        flag = true;
        condition.signal();
        lock.unlock();
        waiter.join();
    }

    static void readWriteLocks() throws Exception {
        ReentrantReadWriteLock both = new ReentrantReadWriteLock();
        both.writeLock().lock();
        spawn(() -> see(both.readLock().tryLock(1, MS))).join();
        both.readLock().lock();
        both.writeLock().unlock();
        spawn(() -> see(both.writeLock().tryLock() + " " + both.readLock().tryLock())).join();
        expect(both.writeLock()::unlock);
    }

    static void semaphores() throws Exception {
        Semaphore permits = new Semaphore(1);
        together(3, () -> {
            permits.acquire();
            counter++;
            permits.release();
        });
        see(counter + " " + permits.tryAcquire() + " " + permits.tryAcquire(1, MS) + " " + permits.availablePermits());
        interrupting(permits::acquire);
    }

    static void latches() throws Exception {
        CountDownLatch latch = new CountDownLatch(2);
        see(latch.await(1, MS));
        interrupting(latch::await);
        spawn(latch::countDown);
        spawn(latch::countDown);
        latch.await();
        see(latch.getCount());
    }

    static void barriers() throws Exception {
        CyclicBarrier barrier = new CyclicBarrier(3, () -> counter++);
        AtomicInteger indices = new AtomicInteger();
        together(3, () -> indices.addAndGet(barrier.await() + barrier.await()));
        see(counter + " " + indices);
        attempt(() -> barrier.await(1, MS));
        attempt(barrier::await);
        barrier.reset();
        interrupting(barrier::await);
        see(barrier.isBroken());
    }

    static void queues() throws Exception {
        List<BlockingQueue<Integer>> queues = List.of(
                new ArrayBlockingQueue<>(1), new LinkedBlockingQueue<>(1), new LinkedBlockingDeque<>(1), new PriorityBlockingQueue<>());
        for (BlockingQueue<Integer> queue : queues) {
            Thread producer = spawn(() -> {
                queue.put(1);
                queue.put(2);
            });
            see(queue.take() + " " + queue.take() + " " + queue.poll(1, MS));
            producer.join();
            interrupting(queue::take);
            see(queue.offer(3, 1, MS) + " " + queue.offer(4, 1, MS));
            Thread.currentThread().interrupt();
            attempt(queue::take);
            see(Thread.interrupted());
        }
    }

    static void executors() throws Exception {
        see(Runtime.getRuntime().availableProcessors());
        ExecutorService pool = Executors.newFixedThreadPool(2);
        List<Callable<Long>> tasks = Collections.nCopies(5, () -> bump(false));
        see(pool.invokeAll(tasks).size() + " " + counter);
        attempt(pool.submit(() -> bump(true))::get);
        CountDownLatch begun = new CountDownLatch(1);
        Future<?> slow = pool.submit(() -> {
            begun.countDown();
            Thread.sleep(60_000);
            return null;
        });
        begun.await();
        attempt(() -> slow.get(1, MS));
        see(slow.cancel(true));
        pool.shutdown();
        expect(() -> pool.execute(() -> {}));
        see(pool.awaitTermination(30, TimeUnit.SECONDS));
        ExecutorService cached = Executors.newCachedThreadPool();
        Future<?> waiting = cached.submit(() -> new CountDownLatch(1).await(1, TimeUnit.MINUTES));
        see(cached.shutdownNow());
        attempt(waiting::get);
    }

    static void pendingInterrupts() throws Exception {
        BlockingDeque<Integer> deque = new LinkedBlockingDeque<>();
        Thread.currentThread().interrupt();
        attempt(() -> deque.pollFirst(1, MS));
        see(Thread.interrupted());
        ReentrantLock abandoned = new ReentrantLock();
        spawn(abandoned::lock).join();
        see(abandoned.isLocked() + " " + abandoned.tryLock(1, MS));
    }

    static void timers() throws Exception {
        CountDownLatch ticks = new CountDownLatch(3);
        Timer timer = new Timer();
        timer.scheduleAtFixedRate(new TimerTask() {
            @Override
            public void run() {
                ticks.countDown();
            }
        }, 1, 1);
        ticks.await();
        timer.cancel();
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        see(pool.schedule(() -> Thread.currentThread().getName(), 2, MS).get());
        pool.shutdown();
    }

    static void futures() throws Exception {
        see(CompletableFuture.supplyAsync(() -> 2).thenApplyAsync(it -> it * 3).join());
        attempt(CompletableFuture.runAsync(() -> bump(true))::get);
        attempt(() -> new CompletableFuture<>().get(1, MS));
        see(new CompletableFuture<>().completeOnTimeout(7, 1, MS).join());
        Phaser phaser = new Phaser(3);
        together(3, phaser::arriveAndAwaitAdvance);
        see(phaser.getPhase());
    }

    static final class Sum extends RecursiveTask<Integer> {
        final int from;
        final int to;

        Sum(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        protected Integer compute() {
            if (to - from == 1) {
                return 60 / from;
            }
            ForkJoinTask<Integer> left = new Sum(from, (from + to) / 2).fork();
            return new Sum((from + to) / 2, to).compute() + left.join();
        }
    }

    static void forkAndJoin() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(2);
        see(pool.invoke(new Sum(1, 7)) + " " + new Sum(1, 4).invoke());
        attempt(() -> pool.invoke(new Sum(0, 4)));
        pool.shutdown();
        see(pool.awaitTermination(1, TimeUnit.MINUTES));
        see(Executors.newWorkStealingPool(2).submit(() -> ForkJoinTask.inForkJoinPool()).get());
    }

    static void parallelStreams() {
        see(IntStream.range(0, 12).parallel().map(it -> it * it).sum());
        see(Stream.of("b", "a", "c").map(String::toUpperCase).parallel().sorted().collect(Collectors.joining()));
        see(List.of(1, 2, 3, 4).parallelStream().collect(Collectors.groupingBy(it -> it % 2)));
        see(Stream.iterate(1, it -> it + 1).limit(9).parallel().filter(it -> it > 4).findFirst());
    }

    static final class Cell {
        static int shared;
        volatile int own;

        private int twice(int number) {
            return 2 * number;
        }
    }

    static void handles() throws Exception {
        Cell cell = new Cell();
        int[] slots = new int[2];
        VarHandle shared = MethodHandles.lookup().findStaticVarHandle(Cell.class, "shared", int.class);
        VarHandle element = MethodHandles.arrayElementVarHandle(int[].class);
        AtomicIntegerFieldUpdater<Cell> own = AtomicIntegerFieldUpdater.newUpdater(Cell.class, "own");
        together(3, () -> {
            shared.getAndAdd(2);
            element.getAndAdd(slots, 1, 3);
            own.incrementAndGet(cell);
        });
        see(Cell.shared + " " + slots[1] + " " + cell.own);
    }

    static void reflection() throws Exception {
        Class<?> type = Class.forName("Conformance$Cell");
        Object cell = type.getDeclaredConstructor().newInstance();
        see(type.getDeclaredMethod("twice", int.class).invoke(cell, 4));
        type.getDeclaredField("own").setInt(cell, 5);
        see(((Cell) cell).own + " " + type.getSuperclass() + " " + type.getDeclaredMethods().length);
        Thread thread = new Thread(() -> see("ran"));
        Thread.class.getMethod("start").invoke(thread);
        thread.join();
        attempt(() -> Class.forName("Missing"));
    }

    static void parking() throws Exception {
        Thread parked = spawn(() -> {
            while (!flag) {
                LockSupport.park();
            }
        });
        flag = true;
        LockSupport.unpark(parked);
        parked.join();
        StampedLock lock = new StampedLock();
        long stamp = lock.tryOptimisticRead();
        spawn(() -> lock.unlockWrite(lock.writeLock())).join();
        see(lock.validate(stamp));
    }

    static void immutables() {
        see(Set.of() + " " + Set.of(1) + " " + new TreeSet<>(Set.of(3, 1, 2)) + " " + Map.of("a", 1));
        see(Map.ofEntries(Map.entry(1, 2)).equals(Map.copyOf(Map.of(1, 2))));
        attempt(() -> Set.of(1, 1));
        attempt(() -> Map.of(1, 2).put(3, 4));
        attempt(() -> Set.of(new Integer[] {1, null}));
    }

    static void logging() throws Exception {
        java.util.logging.Logger logger = java.util.logging.Logger.getLogger("file");
        java.util.logging.Handler handler = new java.util.logging.FileHandler("game.log");
        handler.setFormatter(new java.util.logging.Formatter() {
            @Override
            public String format(java.util.logging.LogRecord record) {
                return record.getMessage() + (flag ? "" : "!");
            }
        });
        see(logger.getUseParentHandlers() + " " + logger.getHandlers().length);
        logger.setUseParentHandlers(false);
        logger.addHandler(handler);
        together(2, () -> logger.info("played"));
        see(Files.readString(Path.of("game.log")));
    }

    static void files() throws Exception {
        File file = File.createTempFile("pack", null);
        file.deleteOnExit();
        try (PrintWriter writer = new PrintWriter(new FileWriter(file), true)) {
            writer.printf("%d cards", 1_000);
            see(Files.readString(file.toPath()) + " " + file.getName().endsWith(".tmp"));
        }
        see(Files.deleteIfExists(Files.createTempDirectory("packs")));
    }

    /** What is changed here must not reach the next run. */
    static void shutdown() {
        see(String.format("%,d", 1_000) + " " + System.getProperty("played"));
        Locale.setDefault(Locale.GERMANY);
        System.setProperty("played", "yes");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print("hook")));
    }

    static void atomics() throws Exception {
        AtomicReference<Thread> first = new AtomicReference<>();
        ConcurrentMap<String, Integer> totals = new ConcurrentHashMap<>();
        together(3, () -> totals.merge("won", first.compareAndSet(null, Thread.currentThread()) ? 1 : 0, Integer::sum));
        see(totals);
    }

    static void selfLocking() throws Exception {
        List<Integer> list = Collections.synchronizedList(new ArrayList<>());
        Thread adder;
        synchronized (list) {
            adder = spawn(() -> list.add(1));
            until(adder, Thread.State.BLOCKED);
            see(list);
        }
        adder.join();
        see(list);
        Map<Integer, Integer> map = Collections.synchronizedMap(new HashMap<>(Map.of(1, 1)));
        Set<Integer> keys = map.keySet();
        synchronized (map) {
            adder = spawn(() -> keys.remove(1));
            until(adder, Thread.State.BLOCKED);
            see(map);
        }
        adder.join();
    }

    static final class Lazy {
        static final long VALUE = bump(false) + counter++;
    }

    /** The library holds real locks while it calls these, so a switch inside would hang. */
    static void callbacks() throws Exception {
        together(2, () -> flag = Lazy.VALUE > 0);
        Object shown = new Object() {
            @Override
            public String toString() {
                return flag ? "yes" : "no";
            }
        };
        Map<Integer, Boolean> map = new ConcurrentHashMap<>();
        together(3, () -> {
            System.out.printf(" %s", shown);
            map.computeIfAbsent(1, key -> flag);
        });
    }

    static void busyWaits() throws Exception {
        Object monitor = new Object();
        Thread spinner = spawn(() -> {
            while (true) {
                synchronized (monitor) {
                    if (flag) {
                        return;
                    }
                    Thread.sleep(0);
                }
            }
        });
        Thread.sleep(5);
        synchronized (monitor) {
            flag = true;
        }
        spinner.join();
        see("released");
    }

    /** From Java 20 on, stop only throws, so the interrupt is needed too. */
    @SuppressWarnings({"deprecation", "removal"})
    static void stopping() throws Exception {
        CountDownLatch never = new CountDownLatch(1);
        Thread victim = new Thread(() -> {
            try {
                never.await();
            } catch (InterruptedException | ThreadDeath ended) {
                flag = true;
            }
        });
        victim.start();
        until(victim, Thread.State.WAITING);
        try {
            victim.stop();
        } catch (UnsupportedOperationException withdrawn) {
            victim.interrupt();
        }
        victim.join();
        see(flag);
    }

    static void listeners() throws Exception {
        java.beans.PropertyChangeSupport support = new java.beans.PropertyChangeSupport("game");
        support.addPropertyChangeListener(event -> bump(event.getSource() == null));
        together(3, () -> support.firePropertyChange("winner", 0, 1));
        java.util.logging.Logger.getLogger("game").fine("over");
        see(counter + " " + new EventObject("source").getSource());
    }

    static void chance() throws Exception {
        see(new Random(7).nextInt(1000) + " " + ThreadLocalRandom.current().nextInt(3, 4) + " " + (Math.random() < 1));
        Random secure = new SecureRandom();
        see(secure.nextInt(1) + " " + SecureRandom.getInstanceStrong().nextInt(1));
        Object one = new Object();
        see(one.hashCode() == System.identityHashCode(one) && one.hashCode() != new Object().hashCode());
        see(one.toString().startsWith("java.lang.Object@") + " " + new Cell().toString().equals(new Cell().toString()));
        see(Objects.hashCode(one) == one.hashCode() && Objects.hash(one) != Objects.hash(secure));
    }

    /** Shapes of code that the rewriter must move with care. */
    static void bytecode() {
        long[] longs = {1, 2};
        double[] doubles = {0.5};
        do {
            longs[counter] += (long) (doubles[0] *= 4);
        } while (++counter < 2);
        see(Arrays.toString(longs) + new StringBuilder(counter > 1 ? "new" : "old"));
        for (int i = 0; i < 4; i++) {
            switch (i + counter) {
                case 2: see("two"); continue;
                case 3: see("three"); break;
                case 4: see("four"); break;
                default: see("more");
            }
            switch ("k" + i) {
                case "k1": see(counter); break;
                case "zebra": return;
                default:
            }
        }
        Supplier<List<Integer>> maker = ArrayList::new;
        LinkedList<Integer> list = new LinkedList<>(maker.get());
        List.of(1, 2).forEach(list::add);
        Function<Runnable, Thread> threads = Thread::new;
        see(list + " " + threads.apply(() -> {}).getState());
    }
}
