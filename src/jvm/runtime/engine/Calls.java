package cardring.engine;

import cardring.engine.Activity.Deed;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;

/**
 * The hooks for the program's calls on threads, synchronisers and files. Each comes just before the
 * call, and is given its receiver. {@link Containers} and {@link Handles} have the other calls.
 */
public final class Calls {
    /** What is left to do once a call has returned. A hook that has any gives this, or null. */
    abstract static class Call {
        abstract void finish(Task me);
    }

    private Calls() {}

    public static void returned(Object call) {
        if (call != null) {
            ((Call) call).finish(Task.current());
        }
    }

    /** Calls on a file, a stream or a reader. */
    public static void io(Object stream, int site) {
        Task me = Task.current();
        Memory.approach(me, stream, site);
        Locks locks = me.scheduler.locks;
        // The library takes the real monitor, so this waits for whoever holds the modelled one.
        if (stream instanceof PrintStream && me.scheduler.shadows.of(stream).holder != null) {
            locks.acquire(me, stream);
            locks.release(me, stream);
        }
        if (stream == System.out || stream == System.err) {
            note(me, Op.CALL, stream, 0);
        } else {
            note(me, Op.OUTPUT, stream, History.CHANGES);
            me.scheduler.wroteToFile();
        }
    }

    /** Calls on a thread, a lock or another synchroniser. */
    public static void sync(Object target, int site) {
        call(Task.current(), target, site, 0);
    }

    /**
     * Takes a lock or a permit. The JDK lets a thread barge in ahead of one that it has just woken,
     * and a real machine soon lets that one in all the same. So does this, at once.
     */
    public static void take(Object target, int site) {
        Task me = Task.current();
        Task woken = me.unparked;
        me.unparked = null;
        me.yields = woken != null && woken.wait != null && me.scheduler.rota.isReady(woken);
        call(me, target, site, 0);
    }

    /** Takes a lock, however long that takes. */
    public static void lock(Object target, int site) {
        take(target, site);
        Task me = Task.current();
        me.scheduler.locks.guardLock(me, target);
    }

    /** Asks a lock who is queueing for it. */
    public static void peek(Object target, int site) {
        sync(target, site);
        Task.current().scheduler.leaveExactPhase();
    }

    /** Calls on a synchroniser in a way that moves it on for good, such as counting down. */
    public static void signal(Object target, int site) {
        Task me = Task.current();
        call(me, target, site, History.CHANGES);
        me.scheduler.changed();
    }

    /** Begins reads that are to be thrown away unless the lock then says that they were sound. */
    public static void speculate(Object lock, int site) {
        Task me = Task.current();
        call(me, lock, site, 0);
        me.isOptimistic = true;
    }

    /** Calls on a library object that has a state of its own, such as a Matcher. */
    public static void stateful(Object object) {
        Task.current().moveOn(object);
    }

    /** Gives a call a time limit. */
    public static void limit(long time, TimeUnit unit) {
        if (unit != null && time > 0) {
            Task me = Task.current();
            me.history.add(me, Op.LIMIT, Progress.millis(unit.toNanos(time)));
        }
    }

    /** Is about to read the clock, and to test what that says. */
    public static void deadline() {
        Task me = Task.current();
        if (!me.keepsADeadline) {
            me.keepsADeadline = true;
            me.history.add(me, Op.DEADLINE, 0);
        }
    }

    /** Is about to use something that is not modelled. */
    public static void unmodelled(int site) {
        Task me = Task.current();
        me.site = site;
        throw me.scheduler.unsupported(null);
    }

    private static void call(Task me, Object target, int site, int flags) {
        me.isOptimistic = false;
        me.activity.forgetFresh();
        me.activity.did(Deed.READ);
        me.scheduler.point(me, site);
        note(me, Op.CALL, target, flags);
    }

    private static void note(Task me, Op op, Object target, int flags) {
        // Not all that a call on a file is given is a stream.
        boolean isShared = target != null && (op == Op.CALL || target instanceof AutoCloseable);
        me.history.add(me, op, isShared ? me.scheduler.shadows.of(target).state() : null, 0, flags);
    }
}
