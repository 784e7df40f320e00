package cardring.model;

import cardring.engine.Calls;
import cardring.engine.Locks;
import cardring.engine.Reason;
import cardring.engine.Task;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Stands in for the static and final methods of Thread, and for ThreadGroup's and TimeUnit's. */
public final class Threads {
    /** The release from which Thread.stop only throws. */
    private static final int STOP_WITHDRAWN = 20;

    private Threads() {}

    public static Thread currentThread() {
        return Task.current().thread;
    }

    public static boolean interrupted() {
        return Task.current().takeInterrupt();
    }

    public static void yield() {
        Task me = Task.current();
        me.scheduler.giveWay(me);
    }

    public static boolean holdsLock(Object monitor) {
        Task me = Task.current();
        return me.scheduler.locks.holdCount(me, monitor) > 0;
    }

    public static void sleep(long millis) throws InterruptedException {
        sleepNanos(nanos(millis, 0));
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        sleepNanos(nanos(millis, nanos));
    }

    public static void sleep(Duration duration) throws InterruptedException {
        sleepNanos(duration.toNanos());
    }

    public static void sleep(TimeUnit unit, long time) throws InterruptedException {
        if (time > 0) {
            sleepNanos(unit.toNanos(time));
        }
    }

    public static boolean isAlive(Thread thread) {
        return task(thread).isAlive();
    }

    public static long threadId(Thread thread) {
        return ((ManagedThread) thread).id;
    }

    public static void setDaemon(Thread thread, boolean daemon) {
        if (isAlive(thread)) {
            throw new IllegalThreadStateException();
        } else if (isVirtual(thread) && !daemon) {
            throw new IllegalArgumentException("'false' not legal for virtual threads");
        }
        thread.setDaemon(daemon);
    }

    public static void join(Thread thread) throws InterruptedException {
        join(thread, 0);
    }

    /** As in the JDK, this is a wait on the thread's own monitor, which programs can notice. */
    public static void join(Thread thread, long millis) throws InterruptedException {
        Task me = Task.current();
        Locks locks = me.scheduler.locks;
        long limit = millis == 0 ? Task.NEVER : nanos(millis, 0);
        long began = me.scheduler.now();
        Calls.limit(millis, TimeUnit.MILLISECONDS);
        if (!holdsLock(thread)) {
            me.guardJoin(task(thread), limit);
        }
        locks.acquire(me, thread);
        try {
            while (isAlive(thread) && me.scheduler.now() - began < limit) {
                long left = limit == Task.NEVER ? limit : limit - (me.scheduler.now() - began);
                locks.await(me, Reason.JOIN, thread, left);
            }
        } finally {
            locks.release(me, thread);
        }
    }

    public static void join(Thread thread, long millis, int nanos) throws InterruptedException {
        join(thread, nanos > 0 ? millis + 1 : millis);
    }

    public static boolean join(Thread thread, Duration duration) throws InterruptedException {
        timedJoin(TimeUnit.NANOSECONDS, thread, duration.toNanos());
        return !isAlive(thread);
    }

    public static void timedJoin(TimeUnit unit, Thread thread, long time)
            throws InterruptedException {
        if (time > 0) {
            join(thread, Math.max(1, unit.toMillis(time)));
        }
    }

    public static void timedWait(TimeUnit unit, Object monitor, long time)
            throws InterruptedException {
        if (time > 0) {
            Monitors.wait(monitor, Math.max(1, unit.toMillis(time)));
        }
    }

    public static Builder.OfVirtual ofVirtual() {
        return new Builder.Settings(true);
    }

    public static Builder.OfPlatform ofPlatform() {
        return new Builder.Settings(false);
    }

    public static Thread startVirtualThread(Runnable body) {
        return ofVirtual().start(body);
    }

    public static boolean isVirtual(Thread thread) {
        return ((ManagedThread) thread).isVirtual;
    }

    @SuppressWarnings("removal")
    public static void stop(Thread thread) {
        if (Runtime.version().feature() >= STOP_WITHDRAWN) {
            throw new UnsupportedOperationException();
        }
        if (thread == currentThread()) {
            throw new ThreadDeath();
        }
        task(thread).stop(new ThreadDeath());
    }

    public static int activeCount() {
        return activeCount(currentThread().getThreadGroup());
    }

    public static Map<Thread, StackTraceElement[]> getAllStackTraces() {
        Map<Thread, StackTraceElement[]> traces = new LinkedHashMap<>();
        for (Thread thread : Task.current().scheduler.threads()) {
            traces.put(thread, new StackTraceElement[0]);
        }
        return traces;
    }

    /** A JVM may know nothing of another thread's stack, but programs rely on their own. */
    public static StackTraceElement[] getStackTrace(Thread thread) {
        return thread == currentThread() ? new Throwable().getStackTrace() : new StackTraceElement[0];
    }

    public static int activeCount(ThreadGroup group) {
        return members(group).size();
    }

    public static void interrupt(ThreadGroup group) {
        members(group).forEach(Thread::interrupt);
    }

    static long nanos(long millis, int nanos) {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        long whole = TimeUnit.MILLISECONDS.toNanos(millis);
        return whole == Task.NEVER ? whole : whole + nanos;
    }

    static Task task(Thread thread) {
        return ((ManagedThread) thread).task;
    }

    private static List<Thread> members(ThreadGroup group) {
        List<Thread> threads = Task.current().scheduler.threads();
        threads.removeIf(thread -> !group.parentOf(thread.getThreadGroup()));
        return threads;
    }

    private static void sleepNanos(long nanos) throws InterruptedException {
        Task me = Task.current();
        if (!me.isInterrupted()) {
            me.sleep(nanos);
        }
        if (me.takeInterrupt()) {
            throw new InterruptedException("sleep interrupted");
        }
    }
}
