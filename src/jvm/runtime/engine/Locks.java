package cardring.engine;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Monitors, which are re-entrant and have wait sets, and who owns the JDK's locks. */
public final class Locks {
    /** Stands for a monitor's wait set, as a field that no class has. */
    private static final int WAIT_SET = -1;
    private static final String REENTRANT_LOCK =
            Report.BORROWED + "util.concurrent.locks.ReentrantLock";

    private final Scheduler scheduler;

    Locks(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public int holdCount(Task task, Object lock) {
        int count = 0;
        for (int i = 0; i < task.held.size(); i++) {
            count += task.held.get(i) == lock ? 1 : 0;
        }
        return count;
    }

    public void acquire(Task me, Object monitor) {
        if (holdCount(me, monitor) == 0) {
            Shadow shadow = scheduler.shadows.of(monitor);
            boolean isGuard = me.canGuard();
            if (isGuard || shadow.holder != null || scheduler.isQueuedFor(shadow.lock())) {
                Task.Wait wait = untilFree(Reason.MONITOR, shadow);
                wait.isGuard = isGuard;
                scheduler.block(me, wait);
            }
            hold(me, shadow, true);
        }
        me.held.add(monitor);
    }

    /**
     * In the exact phase, keeps the task out of a ReentrantLock until that is free. To queue
     * inside it would multiply the orders, and lead to nothing new.
     */
    void guardLock(Task me, Object lock) {
        if (lock != null && lock.getClass().getName().equals(REENTRANT_LOCK) && me.canGuard()) {
            Shadow shadow = scheduler.shadows.of(synchroniserOf(lock));
            if (shadow.holder != me) {
                me.guard(untilFree(Reason.LOCK, shadow));
            }
        }
    }

    private Object synchroniserOf(Object lock) {
        try {
            Field field = lock.getClass().getDeclaredField("sync");
            field.setAccessible(true);
            return field.get(lock);
        } catch (ReflectiveOperationException problem) {
            throw scheduler.unsupported("its JDK's locks are not as expected");
        }
    }

    private static Task.Wait untilFree(Reason reason, Shadow lock) {
        return new Task.Wait(reason, lock.lock(), () -> lock.holder == null, false, Task.NEVER);
    }

    /** Gives the monitor up once. False if the task does not hold it. */
    public boolean release(Task me, Object monitor) {
        List<Object> held = me.held;
        for (int i = held.size() - 1; i >= 0; i--) {
            if (held.get(i) == monitor) {
                held.remove(i);
                if (!scheduler.isOver() && holdCount(me, monitor) == 0) {
                    hold(me, scheduler.shadows.of(monitor), false);
                }
                return true;
            }
        }
        return false;
    }

    /** Gives the monitor up, waits in its wait set, and takes it back however the wait ended. */
    public void await(Task me, Reason reason, Object monitor, long nanos)
            throws InterruptedException {
        checkHeld(me, monitor);
        me.checkInterrupt();
        int holds = 0;
        while (release(me, monitor)) {
            holds++;
        }
        boolean woken = reason == Reason.NOTIFY && me.wakesSpuriously();
        if (!woken) {
            Shadow shadow = scheduler.shadows.of(monitor);
            me.waitSet = monitor;
            woken = scheduler.block(me, new Task.Wait(
                    reason, null, () -> me.waitSet == null || shadow.offer != null, true, nanos));
            if (me.waitSet != null) {
                leave(me, shadow);
            }
            me.wokeUp();
        }
        for (int i = 0; i < holds; i++) {
            acquire(me, monitor);
        }
        if (!woken) {
            me.checkInterrupt();
        }
    }

    /** Wakes the task that has waited longest, as HotSpot does, or any other, as Java allows. */
    public void wakeOne(Task me, Object monitor) {
        List<Task> waiters = waiters(me, monitor);
        if (waiters.size() > 1 && me.canGuard()) {
            // In the exact phase, the one that is woken is whichever takes a step first.
            Shadow shadow = scheduler.shadows.of(monitor);
            shadow.offer = Delay.here(me, Delay.Kind.PASS_OVER, 1, 0);
            shadow.longestWaiter = waiters.get(0);
            me.awaitUninterruptibly(Reason.MONITOR, () -> shadow.offer == null);
        } else if (!waiters.isEmpty()) {
            if (waiters.size() > 1) {
                me.history.blur(me);
            }
            scheduler.waiterToWake(me, waiters).waitSet = null;
        }
    }

    /** The task takes itself out of the wait set, and with it any notification on offer. */
    private void leave(Task me, Shadow monitor) {
        me.history.affect(me, monitor.field(WAIT_SET));
        if (monitor.offer != null && monitor.longestWaiter != me) {
            scheduler.report.delayed(monitor.offer);
        }
        monitor.offer = null;
        me.waitSet = null;
    }

    public void wakeAll(Task me, Object monitor) {
        waiters(me, monitor).forEach(task -> task.waitSet = null);
    }

    /** Notes that the task has taken one of the JDK's locks for itself, or given it up. */
    public void own(Task me, Object lock, boolean owns) {
        me.held.removeIf(it -> it == lock);
        if (owns) {
            me.held.add(lock);
        }
        hold(me, scheduler.shadows.of(lock), owns);
    }

    private void hold(Task me, Shadow lock, boolean holds) {
        lock.holder = holds ? me : null;
        me.history.add(me, holds ? Op.LOCK : Op.UNLOCK, lock.lock(), 0, 0);
    }

    private List<Task> waiters(Task me, Object monitor) {
        checkHeld(me, monitor);
        List<Task> waiters = new ArrayList<>();
        for (Task task : scheduler.queue) {
            if (task.waitSet == monitor) {
                waiters.add(task);
                task.dependOnInterrupts(task.wait);
            }
        }
        if (me.history.isExact()) {
            me.history.affect(me, scheduler.shadows.of(monitor).field(WAIT_SET));
        }
        return waiters;
    }

    private void checkHeld(Task me, Object monitor) {
        if (holdCount(me, monitor) == 0) {
            throw new IllegalMonitorStateException("current thread is not owner");
        }
    }
}
