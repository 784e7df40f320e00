package cardring.model;

import cardring.engine.Reason;
import cardring.engine.Report;
import cardring.engine.Task;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Replaces the JDK's class, under the program and under the JDK's own locks, queues and pools. */
public final class LockSupport {
    private LockSupport() {}

    public static void park() {
        park(null);
    }

    public static void park(Object blocker) {
        parkNanos(blocker, Task.NEVER);
    }

    public static void parkNanos(long nanos) {
        parkNanos(null, nanos);
    }

    public static void parkNanos(Object blocker, long nanos) {
        Task me = Task.current();
        if (nanos > 0) {
            boolean isTimed = nanos != Task.NEVER;
            Reason reason = StackWalker.getInstance().walk(frames -> reason(frames, isTimed));
            boolean wantsLock = blocker instanceof AbstractOwnableSynchronizer
                    && ((AbstractOwnableSynchronizer) blocker).getExclusiveOwnerThread() != null;
            me.park(reason, wantsLock ? blocker : null, nanos);
        }
    }

    public static void parkUntil(long deadline) {
        parkUntil(null, deadline);
    }

    public static void parkUntil(Object blocker, long deadline) {
        parkNanos(blocker, TimeUnit.MILLISECONDS.toNanos(deadline - Clocks.currentTimeMillis()));
    }

    public static void unpark(Thread thread) {
        if (thread != null) {
            Threads.task(thread).unpark();
        }
    }

    public static void setCurrentBlocker(Object blocker) {}

    public static long getThreadId(Thread thread) {
        return Threads.threadId(thread);
    }

    /** Only StampedLock asks, to decide when to stop spinning. */
    public static int nextSecondarySeed() {
        return ThreadLocalRandom.nextSecondarySeed();
    }

    /** What the thread waits for follows from the method of the JDK's that the program called. */
    private static Reason reason(Stream<StackFrame> stack, boolean isTimed) {
        StackFrame called = null;
        boolean isDelayed = false;
        for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
            StackFrame frame = frames.next();
            String type = frame.getClassName();
            if (type.startsWith(Report.BORROWED)) {
                called = frame;
                isDelayed |= isTimed && type.contains("Delay");
                if (type.endsWith("PoolExecutor") && frame.getMethodName().equals("getTask")) {
                    return isDelayed ? Reason.TIMER : Reason.WORK;
                } else if (type.endsWith("Pool") && frame.getMethodName().equals("runWorker")) {
                    return Reason.WORK;
                }
            } else if (!type.startsWith("cardring.model.")) {
                break;
            }
        }
        if (called == null || isDelayed) {
            return isDelayed ? Reason.TIMER : isTimed ? Reason.SLEEP : Reason.UNPARK;
        }
        String type = called.getClassName();
        if (type.contains("Condition")) {
            return Reason.SIGNAL;
        } else if (type.contains(".locks.")) {
            return Reason.LOCK;
        } else if (type.endsWith("Queue") || type.endsWith("Deque")) {
            String method = called.getMethodName();
            boolean takes = method.startsWith("take") || method.startsWith("poll");
            return takes ? Reason.ELEMENT : Reason.ROOM;
        } else if (type.endsWith("Semaphore")) {
            return Reason.PERMIT;
        } else if (type.endsWith("Latch")) {
            return Reason.LATCH;
        }
        boolean meets =
                type.endsWith("Barrier") || type.endsWith("Phaser") || type.endsWith("Exchanger");
        return meets ? Reason.BARRIER : Reason.TASK;
    }
}
