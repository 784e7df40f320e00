import java.io.*;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.logging.*;
import java.util.stream.*;

/** Receivers and arguments for the sweep, and the way in which it makes each call. */
final class Specimens {
    interface Call {
        void on(Object it) throws Throwable;
    }

    static volatile int touches;

    /** Each function that the library is given does this, to let the other caller in. */
    static void touch() {
        touches++;
        Thread.yield();
    }

    /** Two threads make the call at once, on each receiver of its class. */
    static void sweep(String name, Class<?> receiver, Call call) throws Exception {
        System.out.println(name);
        for (Object it : receiver == null ? new Object[1] : all(receiver, 4)) {
            Runnable body = () -> {
                try {
                    call.on(it);
                } catch (VirtualMachineError | LinkageError ours) {
                    throw ours;
                } catch (Throwable refused) {
                    // Most arguments make no sense.
                }
            };
            List<Thread> callers = List.of(new Thread(body), new Thread(body));
            callers.forEach(Thread::start);
            for (Thread caller : callers) {
                caller.join(3);
                caller.interrupt();
            }
            if (it instanceof ExecutorService) {
                ((ExecutorService) it).shutdownNow();
            } else if (it instanceof Timer) {
                ((Timer) it).cancel();
            }
        }
    }

    /** Prints the name of each real thread, and ends the run. */
    static void end() throws IOException {
        for (File thread : new File("/proc/self/task").listFiles()) {
            try {
                System.out.print("thread " + Files.readString(thread.toPath().resolve("comm")));
            } catch (IOException ended) {
                // It was a carrier.
            }
        }
        System.exit(0);
    }

    static Object of(Class<?> type) throws Exception {
        Object[] all = all(type, 1);
        return all.length == 0 ? null : all[0];
    }

    private static Object[] all(Class<?> type, int most) throws Exception {
        List<Object> all = new ArrayList<>();
        for (int i = 0; i < MAKERS.length && all.size() < most; i += 2) {
            if (type.isAssignableFrom((Class<?>) MAKERS[i])) {
                all.add(((Callable<?>) MAKERS[i + 1]).call());
            }
        }
        return all.toArray();
    }

    private static Callable<?> by(Callable<?> maker) {
        return maker;
    }

    private static final List<Integer> SOME = List.of(1, 2, 3);
    private static final Map<Integer, Integer> PAIRS = Map.of(1, 1, 2, 2);
    private static final Object[] MAKERS = {
        Integer.class, by(() -> 1), String.class, by(() -> "1"), Throwable.class, by(Throwable::new),
        ArrayList.class, by(() -> new ArrayList<>(SOME)), Stack.class, by(Stack::new),
        CopyOnWriteArrayList.class, by(() -> new CopyOnWriteArrayList<>(SOME)),
        List.class, by(() -> Collections.synchronizedList(new ArrayList<>(SOME))),
        Vector.class, by(() -> new Vector<>(SOME)), LinkedList.class, by(() -> new LinkedList<>(SOME)),
        CopyOnWriteArraySet.class, by(() -> new CopyOnWriteArraySet<>(SOME)),
        ConcurrentSkipListSet.class, by(() -> new ConcurrentSkipListSet<>(SOME)),
        LinkedHashSet.class, by(() -> new LinkedHashSet<>(SOME)), TreeSet.class, by(() -> new TreeSet<>(SOME)),
        ConcurrentHashMap.class, by(() -> new ConcurrentHashMap<>(PAIRS)),
        ConcurrentHashMap.KeySetView.class, by(() -> new ConcurrentHashMap<>(PAIRS).keySet(1)),
        Hashtable.class, by(() -> new Hashtable<>(PAIRS)), Properties.class, by(Properties::new),
        ConcurrentSkipListMap.class, by(() -> new ConcurrentSkipListMap<>(PAIRS)),
        LinkedHashMap.class, by(() -> new LinkedHashMap<>(PAIRS)), TreeMap.class, by(() -> new TreeMap<>(PAIRS)),
        ArrayDeque.class, by(() -> new ArrayDeque<>(SOME)), PriorityQueue.class, by(() -> new PriorityQueue<>(SOME)),
        ConcurrentLinkedQueue.class, by(() -> new ConcurrentLinkedQueue<>(SOME)),
        ConcurrentLinkedDeque.class, by(() -> new ConcurrentLinkedDeque<>(SOME)),
        ArrayBlockingQueue.class, by(() -> new ArrayBlockingQueue<>(3, false, SOME)),
        LinkedBlockingQueue.class, by(() -> new LinkedBlockingQueue<>(SOME)),
        LinkedBlockingDeque.class, by(() -> new LinkedBlockingDeque<>(SOME)),
        LinkedTransferQueue.class, by(() -> new LinkedTransferQueue<>(SOME)),
        PriorityBlockingQueue.class, by(() -> new PriorityBlockingQueue<>(SOME)),
        SynchronousQueue.class, by(SynchronousQueue::new), DelayQueue.class, by(DelayQueue::new),
        ListIterator.class, by(() -> new Vector<>(SOME).listIterator()), Spliterator.class, by(SOME::spliterator),
        Stream.class, by(SOME::parallelStream), IntStream.class, by(() -> IntStream.range(0, 3).parallel()),
        LongStream.class, by(() -> LongStream.range(0, 3).parallel()),
        DoubleStream.class, by(() -> DoubleStream.of(1, 2, 3).parallel()), Collector.class, by(Collectors::toList),
        Optional.class, by(() -> Optional.of(1)), StringBuilder.class, by(StringBuilder::new),
        StringBuffer.class, by(StringBuffer::new), Random.class, by(Random::new),
        ThreadLocalRandom.class, by(ThreadLocalRandom::current), ThreadLocal.class, by(ThreadLocal::new),
        Thread.class, by(() -> new Thread(Specimens::touch)), ThreadGroup.class, by(() -> new ThreadGroup("1")),
        TimeUnit.class, by(() -> TimeUnit.MILLISECONDS), Duration.class, by(() -> Duration.ofMillis(1)),
        Date.class, by(Date::new), Instant.class, by(Instant::now), Locale.class, by(Locale::getDefault),
        ReentrantLock.class, by(ReentrantLock::new), ReentrantReadWriteLock.class, by(ReentrantReadWriteLock::new),
        Condition.class, by(() -> new ReentrantLock().newCondition()), StampedLock.class, by(StampedLock::new),
        Semaphore.class, by(() -> new Semaphore(1)), CountDownLatch.class, by(() -> new CountDownLatch(1)),
        CyclicBarrier.class, by(() -> new CyclicBarrier(2)), Phaser.class, by(() -> new Phaser(2)),
        Exchanger.class, by(Exchanger::new), AtomicInteger.class, by(AtomicInteger::new),
        AtomicLong.class, by(AtomicLong::new), AtomicBoolean.class, by(AtomicBoolean::new),
        AtomicReference.class, by(AtomicReference::new), AtomicIntegerArray.class, by(() -> new AtomicIntegerArray(2)),
        AtomicLongArray.class, by(() -> new AtomicLongArray(2)), LongAdder.class, by(LongAdder::new),
        AtomicReferenceArray.class, by(() -> new AtomicReferenceArray<>(2)),
        AtomicStampedReference.class, by(() -> new AtomicStampedReference<>(1, 1)),
        ThreadPoolExecutor.class, by(Executors::newCachedThreadPool), ForkJoinPool.class, by(() -> new ForkJoinPool(2)),
        ScheduledThreadPoolExecutor.class, by(() -> new ScheduledThreadPoolExecutor(1)), Timer.class, by(Timer::new),
        TimerTask.class, by(() -> new TimerTask() { public void run() { touch(); } }),
        CompletableFuture.class, by(() -> CompletableFuture.completedFuture(1)),
        CompletableFuture.class, by(CompletableFuture::new), ThreadFactory.class, by(Executors::defaultThreadFactory),
        FutureTask.class, by(() -> new FutureTask<>(Specimens::touch, 1)),
        // JDK 17 itself spins if the earlier of two threads gives up waiting for one of these.
        ForkJoinTask.class, by(() -> ForkJoinTask.adapt(Specimens::touch).fork()),
        ExecutorCompletionService.class, by(() -> new ExecutorCompletionService<>(Runnable::run)),
        SubmissionPublisher.class, by(SubmissionPublisher::new), File.class, by(() -> new File("1")),
        Path.class, by(() -> Path.of("1")), Scanner.class, by(() -> new Scanner("1 1")),
        BufferedReader.class, by(() -> new BufferedReader(new StringReader("1\n1"))),
        PrintWriter.class, by(() -> new PrintWriter(new StringWriter())),
        PrintStream.class, by(() -> new PrintStream(new ByteArrayOutputStream())),
        InputStream.class, by(() -> new ByteArrayInputStream(new byte[2])),
        Logger.class, by(Logger::getAnonymousLogger), Level.class, by(() -> Level.INFO),
    };
}
