package cardring.engine;

import cardring.engine.Activity.Deed;
import cardring.engine.Strategy.Point;
import java.util.Objects;

/**
 * What the rewriter makes the program call at its own instructions; {@link Calls} has the hooks for
 * its calls into the library. Each hook comes just before the instruction that it stands for, and a
 * site is that instruction's number in the rewriter's table.
 *
 * <p>A field goes by a number, which is odd if it is volatile. A static field's owner is null.
 */
public final class Hooks {
    private Hooks() {}

    public static void read(Object owner, int field, int site) {
        Task me = Task.current();
        if (access(me, owner, field, site, false)) {
            me.scheduler.races.read(me, owner, field, isVolatile(field));
        }
    }

    /** The value about to be written is the result of arithmetic. */
    public static void computed() {
        Task.current().isComputed = true;
    }

    /** Writes a number or a boolean, which busy-waits often set to the value that it has. */
    public static void write(Object owner, long old, long value, int field, int site) {
        Task me = Task.current();
        me.scheduler.progress.wrote(site, value);
        store(me, owner, field, isVolatile(field), old != value, site);
    }

    public static void write(Object owner, Object old, Object value, int field, int site) {
        store(Task.current(), owner, field, isVolatile(field), old != value, site);
    }

    /** Writes a volatile field in a constructor, where other writes go unseen. */
    public static void initialise(Object owner, int field) {
        Task me = Task.current();
        me.scheduler.races.release(me, owner, field);
    }

    public static void readElement(Object array, int index, int site) {
        Task me = Task.current();
        if (access(me, array, index, site, false) && array != null && index >= 0) {
            me.scheduler.races.read(me, array, index, false);
        }
    }

    /** The value is 0 unless the element is a number or a boolean. */
    public static void writeElement(Object array, int index, long value, int site) {
        Task me = Task.current();
        if (array != null && index >= 0) {
            me.scheduler.progress.wrote(site, value);
            boolean changes = !holds(array, index, value);
            if (store(me, array, index, false, changes, site) && !(array instanceof boolean[])) {
                me.scheduler.progress.showedLife();
            }
        }
    }

    public static void enter(Object monitor, int site) {
        Task me = Task.current();
        Locks locks = me.scheduler.locks;
        if (locks.holdCount(me, Objects.requireNonNull(monitor)) == 0) {
            me.target = monitor;
            me.key = Races.MONITOR;
            me.scheduler.point(me, site, Point.SYNC);
            me.scheduler.report.candidates.aboutToLock(me);
        }
        locks.acquire(me, monitor);
        me.site = site;
        me.scheduler.report.trace.add(me, monitor, true);
    }

    /** Never throws: javac's handler for a synchronized block covers its own exit. */
    public static void exit(Object monitor) {
        Task me = Task.calling();
        me.scheduler.locks.release(me, monitor);
    }

    public static void enterMethod(Object monitor, int site) {
        enter(monitor, site);
        Task.calling().methodMonitors.add(monitor);
    }

    public static void exitMethod() {
        Task me = Task.calling();
        exit(me.methodMonitors.remove(me.methodMonitors.size() - 1));
    }

    /** Goes round a loop that counts or iterates. */
    public static void count(int site) {
        Task me = Task.current();
        me.site = site;
        me.activity.closing = 0;
        me.scheduler.step(me);
    }

    /** Is at the end of any other loop. */
    public static void close(int site) {
        Task.current().activity.closing = site;
    }

    /** Is at the head of such a loop, having shown each local variable that it carries. */
    public static void head(int site) {
        Task me = Task.current();
        me.scheduler.visitLoop(me, site);
    }

    public static void carry(long local) {
        carry(Long.valueOf(local));
    }

    public static void carry(double local) {
        carry(Double.valueOf(local));
    }

    public static void carry(Object local) {
        Task.current().activity.carry(local);
    }

    /** Has just made an array or a collection. */
    public static void made(Object object) {
        Task.current().activity.made(object);
    }

    /** Has just put text together, or is about to write it. */
    public static void composed(Object text, int site) {
        Task me = Task.current();
        if (text instanceof String) {
            me.scheduler.composed(me, site, (String) text);
        }
    }

    /** Enters a method that library code may have called. */
    public static void callback() {
        Task.current().calledBack = true;
    }

    /** Ends a class's initialiser, which happens before every use of the class. */
    public static void initialised() {
        Task me = Task.current();
        me.scheduler.races.broadcast(me);
    }

    /** Has caught what may be the end of its run, or a failure of ours. */
    public static void caught(Throwable thrown) {
        Crash.disownIfOurs(Task.current(), thrown);
    }

    /** False if the object is one that no other task can see yet. */
    static boolean access(Task me, Object target, int key, int site, boolean writes) {
        if (me.activity.isFresh(target)) {
            me.scheduler.report.trace.addFresh(me, site, target, writes);
            return false;
        }
        me.target = target;
        me.key = key;
        me.activity.did(Deed.READ);
        me.scheduler.point(me, site, Point.ACCESS);
        me.scheduler.report.trace.add(me, target, writes);
        return true;
    }

    /** Whether anything that others can see is changed. */
    private static boolean store(
            Task me, Object owner, int key, boolean isVolatile, boolean changes, int site) {
        boolean isComputed = me.isComputed;
        me.isComputed = false;
        long epoch = me.scheduler.progress.epoch;
        if (!access(me, owner, key, site, true)) {
            return false;
        }
        me.scheduler.races.write(me, owner, key, isVolatile, isComputed);
        me.wrote();
        // If others ran meanwhile, the old value may be out of date.
        if (!changes && epoch == me.scheduler.progress.epoch) {
            return false;
        }
        me.scheduler.report.candidates.wrote(me);
        me.worked();
        return true;
    }

    private static boolean isVolatile(int field) {
        return field % 2 == 1;
    }

    private static boolean holds(Object array, int index, long value) {
        if (array instanceof int[]) {
            return index < ((int[]) array).length && ((int[]) array)[index] == value;
        }
        return array instanceof boolean[] && index < ((boolean[]) array).length
                && ((boolean[]) array)[index] == (value != 0);
    }
}
