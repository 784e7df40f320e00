package cardring.engine;

import cardring.engine.Strategy.Point;
import java.io.PrintStream;
import java.util.Collection;
import java.util.Hashtable;
import java.util.Objects;
import java.util.Vector;

/**
 * What the rewriter makes the program call. Each hook comes just before the instruction that it
 * stands for; a site is that instruction's number in the rewriter's table.
 */
public final class Hooks {
    private Hooks() {}

    /** Reads a field, an array element or an atomic. The owner is null for a static field. */
    public static void read(Object owner, int site) {
        access(Task.current(), owner, site, false);
    }

    public static void write(Object owner, int site) {
        Task me = Task.current();
        if (access(me, owner, site, true)) {
            me.scheduler.report.leads.wrote(me);
            me.worked();
        }
    }

    /** Writes an int or a boolean, which busy-waits often set to the value that it has. */
    public static void assign(Object owner, int old, int value, int site) {
        Task me = Task.current();
        long epoch = me.scheduler.progress.epoch;
        if (access(me, owner, site, true) && (old != value || epoch != me.scheduler.progress.epoch)) {
            me.scheduler.report.leads.wrote(me);
            me.worked();
        }
    }

    /** Calls a method of a collection that leaves it as it is. */
    public static void look(Object collection, int site) {
        call(Task.current(), collection, site, false, false);
    }

    /** Calls a method of a collection that replaces an element. */
    public static void update(Object collection, int site) {
        call(Task.current(), collection, site, true, false);
    }

    /** Calls a method of a collection that adds or removes. */
    public static void reshape(Object collection, int site) {
        call(Task.current(), collection, site, true, true);
    }

    /** Calls a method of a queue that removes an element if there is one. */
    public static void poll(Object queue, int site) {
        Task me = Task.current();
        if (call(me, queue, site, false, holdsAnything(queue)) && holdsAnything(queue)) {
            me.worked();
        }
    }

    /** Calls on a file, a stream or a reader. */
    public static void io(Object stream, int site) {
        Task me = Task.current();
        access(me, stream, site, true);
        if (stream instanceof PrintStream) {
            awaitMonitor(me, stream);
        }
        if (stream != System.out && stream != System.err) {
            me.scheduler.wroteToFile();
        }
    }

    /** Passes text to a file or a stream. */
    public static void says(CharSequence text) {
        Task.current().label.hear(text);
    }

    /** Calls on a thread, a lock or another modelled object. */
    public static void sync(Object target, int site) {
        Task me = Task.current();
        me.activity.forgetFresh();
        me.scheduler.point(me, site, Point.SYNC);
        me.scheduler.report.leads.aboutToLock(me);
        me.scheduler.report.trace.add(me, target, true);
    }

    public static void enter(Object monitor, int site) {
        Task me = Task.current();
        Locks locks = me.scheduler.locks;
        if (locks.holdCount(me, Objects.requireNonNull(monitor)) == 0) {
            me.scheduler.point(me, site, Point.SYNC);
            me.scheduler.report.leads.aboutToLock(me);
        }
        locks.acquire(me, Reason.MONITOR, monitor);
        me.site = site;
        me.scheduler.report.trace.add(me, monitor, true);
    }

    /** Never throws: javac's handler for a synchronized block covers its own exit, and would loop. */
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

    /** Goes round a loop that counts, or otherwise carries a local variable along. */
    public static void loop(int site) {
        Task me = Task.current();
        me.site = site;
        me.scheduler.step(me);
    }

    /** Goes round any other loop. */
    public static void lap(int site) {
        Task me = Task.current();
        me.scheduler.lap(me, site);
    }

    /** Has just made an array or a collection. */
    public static void made(Object object) {
        Task.current().activity.made(object);
    }

    /** Calls on a library object that has a state of its own, such as a Matcher. */
    public static void markNondeterministic() {
        Task.current().markNondeterministic();
    }

    /** Enters a method that library code may have called. */
    public static void callback() {
        Task.current().calledBack = true;
    }

    /** Is about to use something that is not modelled. */
    public static void unmodelled(int site) {
        Task me = Task.current();
        me.scheduler.report.unmodelledSite = site;
        throw me.scheduler.unsupported("it uses something that is not modelled");
    }

    /** False if the object is one that no other task can see yet. */
    private static boolean access(Task me, Object target, int site, boolean writes) {
        if (me.activity.isFresh(target)) {
            return false;
        }
        me.scheduler.point(me, site, Point.ACCESS);
        me.scheduler.report.trace.add(me, target, writes);
        return true;
    }

    private static boolean call(Task me, Object collection, int site, boolean changes, boolean reshapes) {
        if (me.activity.isFresh(collection)) {
            return false;
        }
        boolean plain = Races.isPlain(collection);
        if (plain) {
            Races.arrive(me, new Races.Call(collection, site, reshapes));
        }
        try {
            me.scheduler.point(me, site, plain ? Point.ACCESS : Point.SYNC);
        } finally {
            me.pendingCall = null;
        }
        if (!plain && locksItself(collection)) {
            awaitMonitor(me, collection);
        }
        me.scheduler.report.trace.add(me, collection, changes || reshapes);
        if (changes) {
            me.worked();
        }
        return true;
    }

    /** The program's own queue classes are not asked, as that would run their code. */
    private static boolean holdsAnything(Object queue) {
        return !(queue instanceof Collection) || queue.getClass().getClassLoader() != null
                || !((Collection<?>) queue).isEmpty();
    }

    private static boolean locksItself(Object collection) {
        return collection instanceof Vector || collection instanceof Hashtable
                || collection != null && collection.getClass().getName().startsWith("java.util.Collections$Sync");
    }

    /** The library takes the real monitor, which must wait for whoever holds the modelled one. */
    private static void awaitMonitor(Task me, Object monitor) {
        me.scheduler.locks.acquire(me, Reason.MONITOR, monitor);
        me.scheduler.locks.release(me, monitor);
    }
}
