package cardring.engine;

import java.util.List;

/** Re-entrant mutual exclusion and wait sets: what monitors and ReentrantLock have in common. */
public final class Locks {
    private final Scheduler scheduler;

    Locks(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public boolean isFree(Object lock) {
        return holder(lock) == null;
    }

    public int holdCount(Task task, Object lock) {
        int count = 0;
        for (int i = 0; i < task.held.size(); i++) {
            count += task.held.get(i) == lock ? 1 : 0;
        }
        return count;
    }

    public void acquire(Task me, Reason reason, Object lock) {
        if (holdCount(me, lock) == 0) {
            me.awaitUninterruptibly(reason, lock, () -> isFree(lock));
        }
        me.held.add(lock);
    }

    public boolean tryAcquire(Task me, Object lock) {
        if (holdCount(me, lock) == 0 && !isFree(lock)) {
            me.markNondeterministic();
            return false;
        }
        me.held.add(lock);
        return true;
    }

    public boolean tryAcquire(Task me, Object lock, long nanos) throws InterruptedException {
        me.checkInterrupt();
        if (holdCount(me, lock) == 0) {
            me.await(Reason.LOCK, lock, () -> isFree(lock), nanos);
        }
        return tryAcquire(me, lock);
    }

    /** Gives the lock up once. False if the task does not hold it. */
    public boolean release(Task me, Object lock) {
        List<Object> held = me.held;
        for (int i = held.size() - 1; i >= 0; i--) {
            if (held.get(i) == lock) {
                held.remove(i);
                return true;
            }
        }
        return false;
    }

    public void checkHeld(Task me, Object lock) {
        if (holdCount(me, lock) == 0) {
            throw new IllegalMonitorStateException("current thread is not owner");
        }
    }

    /**
     * Gives the lock up, waits in a wait set, and takes the lock back however the wait ended.
     *
     * @return false if the time ran out
     */
    public boolean await(Task me, Reason reason, Object lock, Object waitSet, long nanos)
            throws InterruptedException {
        checkHeld(me, lock);
        me.checkInterrupt();
        int holds = 0;
        while (release(me, lock)) {
            holds++;
        }
        boolean woken = reason != Reason.JOIN && scheduler.wakesSpuriously(me);
        if (!woken) {
            me.waitSet = waitSet;
            long deadline = scheduler.deadline(nanos);
            woken = scheduler.block(me, new Task.Wait(reason, null, () -> me.waitSet == null, true, deadline));
            me.waitSet = null;
            scheduler.report.leads.wokeUp(me);
            // Another thread may get in between the wake-up and the lock.
            scheduler.point(me, me.site, Strategy.Point.ACCESS);
        }
        for (int i = 0; i < holds; i++) {
            acquire(me, reason == Reason.SIGNAL ? Reason.LOCK : Reason.MONITOR, lock);
        }
        if (!woken) {
            me.checkInterrupt();
        }
        return woken;
    }

    /** Wakes the task that has waited longest, as HotSpot does, or all of them. */
    public void signal(Object waitSet, boolean all) {
        for (Task task : scheduler.queue) {
            if (task.waitSet == waitSet) {
                task.waitSet = null;
                if (!all) {
                    return;
                }
            }
        }
    }

    Task holder(Object lock) {
        for (int i = 0; i < scheduler.queue.size(); i++) {
            Task task = scheduler.queue.get(i);
            if (holdCount(task, lock) > 0) {
                return task;
            }
        }
        return null;
    }
}
