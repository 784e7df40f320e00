package cardring.model;

import cardring.engine.Reason;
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
        me.scheduler.locks.await(me, Reason.NOTIFY, Objects.requireNonNull(monitor), monitor, limit);
    }

    public static void notify(Object monitor) {
        signal(monitor, false);
    }

    public static void notifyAll(Object monitor) {
        signal(monitor, true);
    }

    private static void signal(Object monitor, boolean all) {
        Task me = Task.current();
        me.scheduler.locks.checkHeld(me, Objects.requireNonNull(monitor));
        me.scheduler.locks.signal(monitor, all);
    }
}
