package cardring.model;

import cardring.engine.Reason;
import cardring.engine.Report;
import cardring.engine.Task;
import java.util.Objects;

/** Stands in for Object's wait, notify and notifyAll. */
public final class Monitors {
    private Monitors() {}

    public static void wait(Object monitor) throws InterruptedException {
        wait(monitor, 0, 0);
    }

    public static void wait(Object monitor, long millis) throws InterruptedException {
        wait(monitor, millis, 0);
    }

    public static void wait(Object monitor, long millis, int nanos) throws InterruptedException {
        Task me = Task.current();
        long limit = millis == 0 && nanos == 0 ? Task.NEVER : Threads.nanos(millis, nanos);
        // Of the JDK's classes only Timer waits so: for a task, or for a task's time.
        boolean isTimer = monitor.getClass().getName().startsWith(Report.BORROWED + "util.Task");
        Reason reason = !isTimer ? Reason.NOTIFY : limit == Task.NEVER ? Reason.WORK : Reason.TIMER;
        me.scheduler.locks.await(me, reason, monitor, limit);
    }

    public static void notify(Object monitor) {
        Task me = Task.current();
        me.scheduler.locks.wakeOne(me, Objects.requireNonNull(monitor));
    }

    public static void notifyAll(Object monitor) {
        Task me = Task.current();
        me.scheduler.locks.wakeAll(me, Objects.requireNonNull(monitor));
    }
}
