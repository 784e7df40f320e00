import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.regex.*;
import java.util.stream.Stream;

/** Ways of sharing data between threads. The argument names one that races, or is "safe". */
public final class Sharing {
    interface Body {
        void run() throws Exception;
    }

    /** Each hand-over has a box of its own, so that none is ordered by the one before. */
    static final class Box {
        int value;
        boolean plain;
        volatile boolean ready;
        volatile int count;

        int get() {
            return value;
        }

        void set(int wanted) {
            value = wanted;
        }
    }

    enum Suit { HEARTS }

    static final class Settings {
        int size = 4;
    }

    static final class Count extends RecursiveTask<Integer> {
        int depth;

        Count(int depth) {
            this.depth = depth;
        }

        @Override
        protected Integer compute() {
            return depth == 0 ? 1 : ForkJoinTask.invokeAll(List.of(new Count(depth - 1), new Count(depth - 1))).size();
        }
    }

    /** Remembers one answer, and the question to which it belongs. */
    static final class Answer {
        final String question;
        final int length;

        Answer(String question, int length) {
            this.question = question;
            this.length = length;
        }

        Integer to(String asked) {
            if (!question.equals(asked)) {
                return null;
            }
            return length;
        }
    }

    static volatile Answer answer = new Answer("", 0);
    static int hash;
    static double balance = 10;
    static Settings settings;
    static int[] table;

    static final class Pile extends ArrayDeque<Integer> {}

    static final class LockedPile extends ArrayDeque<Integer> {
        @Override
        public synchronized boolean add(Integer card) {
            return super.add(card);
        }
    }

    static final class Holder {
        static final Box BOX = new Box();

        static {
            BOX.value = 1;
        }
    }

    public static void main(String[] args) throws Exception {
        Box box = new Box();
        int[] slots = new int[2];
        List<Integer> list = new ArrayList<>();
        Map<Integer, Integer> map = new HashMap<>();
        StringBuilder text = new StringBuilder();
        Lock one = new ReentrantLock();
        Lock other = new ReentrantLock();
        switch (args[0]) {
            case "half done":
                afterMany(() -> {
                    slots[0] = 1;
                    slots[1] = 1;
                }, () -> System.out.println(slots[0] == slots[1]));
                break;
            case "two stages":
                afterMany(() -> {
                    locked(one, () -> slots[0] = 1);
                    locked(other, () -> slots[1] = 1);
                }, () -> locked(one, () -> locked(other, () -> System.out.println(slots[0] == slots[1]))));
                break;
            case "field":
                both(() -> box.value = 1, () -> System.out.print(box.value));
                break;
            case "element":
                both(() -> slots[0] = 1, () -> slots[0] = 2);
                break;
            case "list":
                both(() -> list.add(1), () -> list.add(2));
                break;
            case "printed list":
                both(() -> list.add(1), () -> System.out.print("holds " + list));
                break;
            case "map":
                both(() -> map.put(1, 1), () -> map.get(2));
                break;
            case "builder":
                both(() -> text.append(1), () -> text.append(2));
                break;
            case "sleep":
                both(() -> box.value = 1, () -> {
                    Thread.sleep(1_000);
                    box.value = 2;
                });
                break;
            case "two locks":
                both(() -> locked(one, () -> box.value = 1), () -> locked(other, () -> box.value = 2));
                break;
            case "flag":
                both(() -> {
                    while (!box.plain) {
                        Thread.sleep(1);
                    }
                }, () -> {
                    Thread.sleep(50);
                    box.plain = true;
                });
                break;
            case "same value":
                both(() -> box.plain = true, () -> box.plain = true);
                break;
            case "copied array":
                both(() -> System.arraycopy(new int[] {7}, 0, slots, 1, 1), () -> System.out.print(slots[1]));
                break;
            case "filled array":
                both(() -> Arrays.fill(slots, 1), () -> Arrays.fill(slots, 2));
                break;
            case "published array":
                both(() -> table = new int[] {1, 2}, () -> System.out.print(table == null ? 0 : table[1]));
                break;
            case "made by a callback":
                Map<Integer, List<Integer>> lists = new ConcurrentHashMap<>();
                Body add = () -> lists.computeIfAbsent(1, key -> new ArrayList<>()).add(1);
                both(add, add);
                break;
            case "ordered by access":
                Map<Integer, Integer> recent = new LinkedHashMap<>(4, 1, true);
                recent.put(1, 1);
                both(() -> recent.get(1), () -> recent.get(1));
                break;
            case "volatile lock":
                Body pass = () -> {
                    while (box.ready) {
                        Thread.yield();
                    }
                    box.ready = true;
                    System.out.print("inside");
                    box.ready = false;
                };
                both(pass, pass);
                break;
            case "size":
                both(() -> list.add(1), () -> System.out.print(list.size()));
                break;
            case "entry":
                map.put(1, 0);
                both(() -> map.merge(1, 1, Integer::sum), () -> map.merge(1, 1, Integer::sum));
                break;
            case "entry of an object":
                Map<Box, Integer> counts = new HashMap<>(Map.of(box, 0));
                both(() -> counts.merge(box, 1, Integer::sum), () -> counts.merge(box, 1, Integer::sum));
                break;
            case "date":
                Date date = new Date(0);
                both(() -> date.setTime(1), () -> date.setTime(2));
                break;
            case "statistics":
                IntSummaryStatistics statistics = new IntSummaryStatistics();
                both(() -> statistics.accept(1), () -> statistics.accept(2));
                break;
            case "published":
                both(() -> settings = new Settings(), () -> System.out.print(settings == null ? 0 : settings.size));
                break;
            case "view":
                Set<Integer> keys = Collections.unmodifiableSet(map.keySet());
                both(() -> map.put(1, 1), () -> keys.contains(1));
                break;
            case "subclass":
                Deque<Integer> pile = new Pile();
                both(() -> pile.add(1), () -> pile.add(2));
                break;
            case "parallel":
                CyclicBarrier meeting = new CyclicBarrier(2);
                List.of(1, 2).stream().peek(it -> meet(meeting)).parallel().forEach(list::add);
                break;
            case "volatile seat":
                Body sit = () -> {
                    if (!box.ready) {
                        box.ready = true;
                        System.out.print("mine");
                    }
                };
                both(sit, sit);
                break;
            case "enum":
                both(() -> {
                    while (!box.plain) {
                        Thread.yield();
                    }
                }, () -> {
                    Thread.sleep(50);
                    box.plain = true;
                    System.out.print(Suit.HEARTS);
                });
                break;
            case "listener":
                List<Runnable> listeners = new CopyOnWriteArrayList<>(List.<Runnable>of(() -> box.value *= 3));
                box.value = 1;
                both(() -> listeners.forEach(Runnable::run), () -> listeners.forEach(Runnable::run));
                break;
            case "accessors":
                both(() -> box.set((box.get() + 1) % 5), () -> box.set((box.get() + 1) % 5));
                break;
            case "volatile atomic":
                AtomicInteger total = new AtomicInteger();
                both(() -> total.set(total.get() + 1), total::incrementAndGet);
                break;
            case "counter":
                both(() -> box.value++, () -> box.value++);
                break;
            case "volatile counter":
                both(() -> box.count++, () -> box.count++);
                break;
            case "volatile entry":
                Map<String, Integer> words = new ConcurrentHashMap<>();
                Body count = () -> words.put("a", words.getOrDefault("a", 0) + 1);
                both(count, count);
                break;
            case "volatile record":
                both(() -> keepLongest("a"), () -> keepLongest("bb"));
                break;
            case "hash":
                both(() -> hash("abc"), () -> hash("abc"));
                break;
            case "late stream":
                Stream<?>[] made = new Stream<?>[1];
                both(() -> {
                    Thread.sleep(1_000);
                    locked(one, () -> list.add(1));
                }, () -> {
                    locked(one, () -> made[0] = list.stream());
                    made[0].map(String::valueOf).toArray();
                });
                break;
            case "synchronized stream":
                List<Integer> guarded = Collections.synchronizedList(list);
                both(() -> guarded.stream().toArray(), () -> {
                    Thread.sleep(1_000);
                    guarded.add(1);
                });
                break;
            case "matcher":
                Matcher matcher = Pattern.compile("a").matcher("aa");
                both(matcher::find, matcher::find);
                break;
            case "buffer":
                ByteBuffer bytes = ByteBuffer.allocate(8);
                both(() -> bytes.putInt(1), () -> bytes.putInt(2));
                break;
            case "volatile stock":
                AtomicInteger stock = new AtomicInteger(1);
                Body sell = () -> {
                    while (stock.get() > 0) {
                        stock.decrementAndGet();
                    }
                };
                both(sell, sell);
                break;
            case "overdraft":
                both(() -> withdraw(8), () -> withdraw(7));
                break;
            case "funds":
                both(() -> withdraw(3), () -> withdraw(7));
                break;
            case "tested again":
                AtomicInteger left = new AtomicInteger(1);
                Body take = () -> {
                    if (left.get() > 0 && left.decrementAndGet() < 0) {
                        left.incrementAndGet();
                    }
                };
                both(take, take);
                both(() -> raise(box, 1), () -> raise(box, 2));
                break;
            case "caches":
                both(() -> length("a"), () -> length("bb"));
                AtomicReferenceArray<BigInteger> memo = new AtomicReferenceArray<>(5);
                both(() -> factorial(memo, 4), () -> factorial(memo, 4));
                break;
            default:
                safely();
        }
    }

    static void withdraw(double amount) {
        if (amount > balance) {
            return;
        }
        synchronized (Sharing.class) {
            balance -= amount;
        }
    }

    static void raise(Box box, int least) {
        if (box.count < least) {
            synchronized (box) {
                box.count = Math.max(box.count, least);
            }
        }
    }

    static int hash(String text) {
        int it = hash;
        if (it == 0) {
            for (int i = 0; i < text.length(); i++) {
                it = 31 * it + text.charAt(i);
            }
            hash = it;
        }
        return it;
    }

    static int length(String text) {
        Integer known = answer.to(text);
        if (known == null) {
            known = text.length();
            answer = new Answer(text, known);
        }
        return known;
    }

    static void keepLongest(String text) {
        if (text.length() > answer.length) {
            answer = new Answer(text, text.length());
        }
    }

    static BigInteger factorial(AtomicReferenceArray<BigInteger> memo, int n) {
        BigInteger known = memo.get(n);
        if (known != null) {
            return known;
        }
        BigInteger it = n == 0 ? BigInteger.ONE : factorial(memo, n - 1).multiply(BigInteger.valueOf(n));
        memo.set(n, it);
        return it;
    }

    static void safely() throws Exception {
        Box flag = new Box();
        handOver(() -> flag.ready = true, () -> spin(() -> flag.ready));
        AtomicBoolean atomic = new AtomicBoolean();
        handOver(() -> atomic.set(true), () -> spin(atomic::get));
        CountDownLatch latch = new CountDownLatch(1);
        handOver(latch::countDown, latch::await);
        Semaphore permit = new Semaphore(0);
        handOver(permit::release, permit::acquire);
        CyclicBarrier barrier = new CyclicBarrier(2);
        handOver(barrier::await, barrier::await);
        Phaser phaser = new Phaser(2);
        handOver(phaser::arrive, phaser::arriveAndAwaitAdvance);
        Exchanger<Integer> exchanger = new Exchanger<>();
        handOver(() -> exchanger.exchange(1), () -> exchanger.exchange(2));
        CompletableFuture<Integer> future = new CompletableFuture<>();
        handOver(() -> future.complete(1), future.thenApply(it -> it + 1)::join);
        for (BlockingQueue<Integer> queue : List.<BlockingQueue<Integer>>of(
                new LinkedBlockingQueue<>(), new ArrayBlockingQueue<>(1), new SynchronousQueue<>())) {
            handOver(() -> queue.put(1), queue::take);
        }
        for (Collection<Integer> shared : List.<Collection<Integer>>of(
                new Vector<>(), new ConcurrentLinkedQueue<>(), new CopyOnWriteArrayList<>(),
                Collections.synchronizedList(new ArrayList<>()))) {
            handOver(() -> shared.add(1), () -> spin(() -> !shared.isEmpty()));
        }
        Map<Integer, Integer> concurrent = new ConcurrentHashMap<>();
        Collection<Integer> view = concurrent.values();
        handOver(() -> concurrent.put(1, 1), () -> spin(() -> view.contains(1)));
        StringBuffer buffer = new StringBuffer();
        handOver(() -> buffer.append(1), () -> spin(() -> buffer.length() > 0));
        Thread main = Thread.currentThread();
        handOver(main::interrupt, () -> spin(Thread::interrupted));

        Box box = new Box();
        Lock lock = new ReentrantLock();
        both(() -> locked(lock, () -> box.value++), () -> locked(lock, () -> box.value++));
        ReadWriteLock sides = new ReentrantReadWriteLock();
        both(() -> locked(sides.writeLock(), () -> box.value++),
                () -> locked(sides.readLock(), () -> System.out.print(box.value)));
        both(() -> concurrent.compute(1, (key, old) -> box.value++),
                () -> concurrent.compute(1, (key, old) -> box.value++));
        both(() -> System.out.print(Holder.BOX.value), () -> System.out.print(Holder.BOX.value));
        int[] slots = new int[2];
        both(() -> slots[0]++, () -> slots[1]++);
        Map<Integer, Integer> filled = new HashMap<>(Map.of(1, 0, 2, 0));
        both(() -> filled.put(1, 1), () -> filled.put(2, 1));
        ByteBuffer bytes = ByteBuffer.allocate(8);
        both(() -> bytes.putInt(0, 1), () -> bytes.putInt(4, 2));
        int[] halves = new int[200];
        both(() -> Arrays.fill(halves, 0, 100, 1), () -> Arrays.sort(halves, 100, 200));
        Deque<Integer> pile = new LockedPile();
        both(() -> pile.add(1), () -> pile.add(2));
        Map<Integer, Box> boxes = new ConcurrentHashMap<>(Map.of(1, new Box()));
        both(() -> {
            Box later = new Box();
            later.value = 1;
            boxes.put(2, later);
        }, () -> boxes.values().stream().forEach(it -> it.value++));
        List<Box> many = List.of(new Box(), new Box(), new Box());
        many.parallelStream().forEach(it -> it.value++);
        many.forEach(it -> it.value++);
        ForkJoinPool.commonPool().invoke(new Count(4));
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.submit(() -> box.value++).get();
        pool.execute(() -> box.value++);
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.HOURS);
        Thread last = spawn(() -> box.value++);
        spin(() -> !last.isAlive());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> box.value++));
        spawn(() -> box.value++);
    }

    /** One thread writes and then gives; the other takes and then writes. */
    static void handOver(Body give, Body take) throws Exception {
        Box box = new Box();
        Thread giver = spawn(() -> {
            box.value++;
            give.run();
        });
        take.run();
        box.value++;
        giver.join();
    }

    static void spin(Callable<Boolean> isDone) throws Exception {
        while (!isDone.call()) {
            Thread.yield();
        }
    }

    static void meet(CyclicBarrier barrier) {
        try {
            barrier.await();
        } catch (InterruptedException | BrokenBarrierException broken) {
            throw new IllegalStateException(broken);
        }
    }

    static void locked(Lock lock, Body body) throws Exception {
        lock.lock();
        body.run();
        lock.unlock();
    }

    static void afterMany(Body many, Body last) throws InterruptedException {
        for (int i = 0; i < 30; i++) {
            spawn(many);
        }
        spawn(last).join();
    }

    static void both(Body one, Body other) throws InterruptedException {
        for (Thread thread : List.of(spawn(one), spawn(other))) {
            thread.join();
        }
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
}
