package cardring.engine;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The real thread under a task. It is parked whenever the task is not the one chosen. */
final class Carrier extends Thread {
    /** A program that swallows this many aborts is in a loop that catches everything. */
    private static final int MAX_ABORTS = 64;

    /** Library classes that hold a real lock whenever they call the program. */
    private static final List<String> LOCKING = List.of(
            "java.io.", "java.util.logging.", "java.util.Vector", "java.util.Hashtable",
            "java.util.Collections$Synchronized", "java.lang.StringBuffer", "java.lang.Throwable");
    /** Those that do so only in the methods that change them. */
    private static final List<String> LOCKING_TO_WRITE = List.of(
            "java.util.concurrent.ConcurrentHashMap", "java.util.concurrent.CopyOnWriteArrayList");
    private static final List<String> READS =
            List.of("forEach", "get", "containsKey", "contains", "indexOf", "indexOfRange");
    private static final ClassValue<Boolean> IS_LOCKING = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return LOCKING.stream().anyMatch(type.getName()::startsWith);
        }
    };
    private static final StackWalker WALKER =
            StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** Unwinds the tasks that are left when a run ends. */
    static final class Abort extends Error {
        private static final long serialVersionUID = 1L;

        Abort() {
            super("the run is over", null, false, false);
        }
    }

    /** Null between runs. */
    volatile Task task;
    private volatile boolean isKept;
    private CountDownLatch left;
    private volatile boolean chosen;
    private volatile boolean isAwaitingTurn;
    private volatile int aborts;

    /** @param isKept whether it waits for another task once it has left this one */
    Carrier(boolean isKept, boolean inherits) {
        super(Crash.GROUP, null, "carrier", 0, inherits);
        this.isKept = isKept;
        setDaemon(true);
    }

    void take(Task next) {
        left = new CountDownLatch(1);
        chosen = false;
        isAwaitingTurn = true;
        aborts = 0;
        task = next;
    }

    boolean isReusable() {
        return isKept;
    }

    @Override
    public void run() {
        do {
            while (task == null) {
                LockSupport.park();
            }
            carry();
        } while (isKept);
    }

    private void carry() {
        try {
            awaitTurn();
            task.scheduler.live(task);
        } catch (Abort over) {
            // Its run has been reported already.
        } catch (RuntimeException | Error fatal) {
            isKept = false;
            task.scheduler.unsupported("it met an error of ours (" + fatal + ")");
        } finally {
            task = null;
            left.countDown();
        }
    }

    /** Tells it that its run is over. */
    void dismiss() {
        if (getState() == State.NEW) {
            task = null;
            left.countDown();
        } else if (task != null) {
            LockSupport.unpark(this);
        }
    }

    /** Waits a moment for it to leave its task, and says whether it has. */
    boolean hasLeftWithin(long millis) throws InterruptedException {
        return left.await(millis, TimeUnit.MILLISECONDS);
    }

    /** Library code that interrupts the real thread means the program's. */
    @Override
    public void interrupt() {
        task.interrupt();
    }

    void giveTurn() {
        chosen = true;
        if (getState() == State.NEW) {
            start();
        } else {
            LockSupport.unpark(this);
        }
    }

    void awaitTurn() {
        isAwaitingTurn = true;
        while (!chosen && !task.scheduler.isOver()) {
            LockSupport.park();
        }
        isAwaitingTurn = false;
        if (!chosen) {
            throw abort();
        }
        chosen = false;
    }

    /** Whether it waits for real, on something that is not modelled. */
    boolean isBlocked() {
        return !isAwaitingTurn && getState() != State.RUNNABLE;
    }

    boolean isAbandoned() {
        return aborts > MAX_ABORTS;
    }

    Abort abort() {
        aborts++;
        while (isAbandoned()) {
            LockSupport.park();
        }
        return new Abort();
    }

    /** Whether the caller is in a callback under a real lock, or in a class initialiser. */
    static boolean mayHoldRealLock() {
        return WALKER.walk(frames -> frames.anyMatch(Carrier::isLocking));
    }

    /** A method's name is costly to ask for, and only these classes are initialised by the JVM. */
    private static boolean isLocking(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        return IS_LOCKING.get(type)
                || LOCKING_TO_WRITE.contains(type.getName())
                        && !READS.contains(frame.getMethodName())
                || Statics.isLeftToTheJvm(type) && frame.getMethodName().equals("<clinit>");
    }
}
