package cardring.engine;

import cardring.engine.Activity.Deed;
import cardring.engine.Strategy.Point;
import java.io.PrintStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The hooks for the program's calls into the library. Each comes just before the call, and is given
 * its receiver. One that returns something has that passed to {@link #returned} after the call.
 */
public final class Calls {
    /** Stands for every thread-safe collection at once, since a view's is not known. */
    private static final Object ANY_COLLECTION = new Object();

    /** A call that may or may not turn out to change its receiver. */
    private static final class Call {
        final Object receiver;
        final int site;
        final Object before;

        Call(Object receiver, int site) {
            this.receiver = receiver;
            this.site = site;
            before = glimpse(receiver);
        }
    }

    private Calls() {}

    /** Reads an atomic, an iterator or a whole array. */
    public static void read(Object receiver, int site) {
        Task me = Task.current();
        if (Hooks.access(me, receiver, Races.STATE, site, false)) {
            observe(me, receiver);
        }
    }

    /** Moves an iterator on, other than in a for-each loop. */
    public static void next(Object iterator, int site) {
        Task.current().activity.iterated(iterator);
        read(iterator, site);
    }

    /** May write an atomic, an iterator's collection or a whole array. */
    public static Object write(Object receiver, int site) {
        Task me = Task.current();
        if (!Hooks.access(me, receiver, Races.STATE, site, true)) {
            return null;
        }
        observe(me, receiver);
        me.wrote();
        if (!isAtomic(receiver)) {
            if (Safety.of(receiver) == Safety.PLAIN) {
                me.scheduler.races.write(me, receiver, Races.STATE, false, false);
            }
            me.scheduler.report.candidates.wrote(me);
            me.worked();
        }
        return new Call(receiver, site);
    }

    /** Calls a method of a collection that leaves it as it is. */
    public static void look(Object collection, int site) {
        use(Task.current(), collection, site, false, false);
    }

    /** Calls a method of a collection that replaces an element, or puts one into a map. */
    public static Object update(Object collection, int site) {
        return use(Task.current(), collection, site, true, false);
    }

    /** Calls a method of a collection that adds or removes. */
    public static Object reshape(Object collection, int site) {
        return use(Task.current(), collection, site, true, true);
    }

    /** Calls a method of a queue that removes an element if there is one. */
    public static Object poll(Object queue, int site) {
        Task me = Task.current();
        Call call = use(me, queue, site, false, holdsAnything(queue));
        if (call != null && holdsAnything(queue)) {
            me.scheduler.progress.showedLife();
            me.worked();
        }
        return call;
    }

    /** The call is over. A collection whose size is as it was has only been read. */
    public static void returned(Object token) {
        Call call = (Call) token;
        if (call == null) {
            return;
        }
        Task me = Task.current();
        me.site = call.site;
        Object receiver = call.receiver;
        Object after = glimpse(receiver);
        boolean isChanged = !Activity.isSameValue(call.before, after);
        if (Safety.of(receiver) != Safety.PLAIN) {
            publish(me, receiver);
        } else if (isChanged) {
            me.scheduler.races.write(me, receiver, Races.STATE, false, false);
        }
        if (isChanged && isAtomic(receiver)) {
            if (after instanceof Long) {
                me.scheduler.progress.wrote(call.site, (Long) after);
            }
            me.scheduler.report.candidates.wrote(me);
            me.worked();
        }
    }

    /** Reads a builder, or the like. No other task is let in at such a call. */
    public static void consult(Object object, int site) {
        Task me = Task.current();
        if (!me.activity.isFresh(object)) {
            me.site = site;
            observe(me, object);
        }
    }

    /** Passes what may be a collection to a method that reads it. */
    public static void pass(Object argument, int site) {
        if (argument instanceof Collection || argument instanceof Map) {
            consult(argument, site);
        }
    }

    /** Changes a builder, or the like. */
    public static void alter(Object object, int site) {
        Task me = Task.current();
        if (!me.activity.isFresh(object)) {
            me.site = site;
            me.markNondeterministic();
            if (Safety.of(object) == Safety.PLAIN) {
                me.scheduler.races.write(me, object, Races.STATE, false, false);
            } else {
                observe(me, object);
            }
        }
    }

    /** Calls on a file, a stream or a reader. */
    public static void io(Object stream, int site) {
        Task me = Task.current();
        Hooks.access(me, stream, Races.STATE, site, true);
        if (stream instanceof PrintStream) {
            awaitMonitor(me, stream);
        }
        if (stream != System.out && stream != System.err) {
            me.scheduler.wroteToFile();
        }
    }

    /** Calls on a thread, a lock or another synchroniser. */
    public static void sync(Object target, int site) {
        Task me = Task.current();
        me.activity.forgetFresh();
        me.activity.did(Deed.READ);
        me.target = target;
        me.key = Races.STATE;
        me.scheduler.point(me, site, Point.SYNC);
        me.scheduler.report.candidates.aboutToLock(me);
        me.scheduler.report.trace.add(me, target, true);
    }

    /**
     * Takes a lock or a permit. The JDK lets a thread barge in ahead of one that it has just woken,
     * and a real machine soon lets that one in all the same. So does this, at once.
     */
    public static void take(Object target, int site) {
        Task me = Task.current();
        Task woken = me.unparked;
        me.unparked = null;
        if (woken != null && woken.wait != null && me.scheduler.isReady(woken)) {
            me.scheduler.giveWay(me);
        }
        sync(target, site);
    }

    /** Calls on a synchroniser in a way that moves it on for good, such as counting down. */
    public static void signal(Object target, int site) {
        sync(target, site);
        Task.current().scheduler.changed();
    }

    /** Calls on a library object that has a state of its own, such as a Matcher. */
    public static void markNondeterministic() {
        Task.current().markNondeterministic();
    }

    /** Is about to use something that is not modelled. */
    public static void unmodelled(int site) {
        Task me = Task.current();
        me.scheduler.report.unmodelledSite = site;
        throw me.scheduler.unsupported("it uses something that is not modelled");
    }

    private static Call use(
            Task me, Object collection, int site, boolean changes, boolean reshapes) {
        if (me.activity.isFresh(collection)) {
            me.scheduler.report.trace.addFresh(me, site, collection, changes || reshapes);
            return null;
        }
        Safety safety = Safety.of(collection);
        me.activity.did(Deed.READ);
        me.target = collection;
        me.key = Races.STATE;
        if (safety == Safety.PLAIN) {
            me.scheduler.races.arrive(me, collection, site, reshapes);
        }
        try {
            me.scheduler.point(me, site, safety == Safety.PLAIN ? Point.ACCESS : Point.SYNC);
        } finally {
            me.pendingCall = null;
        }
        if (safety == Safety.BORROWED) {
            me.scheduler.report.candidates.aboutToLock(me);
        }
        observe(me, collection);
        me.scheduler.report.trace.add(me, collection, changes || reshapes);
        if (changes) {
            me.scheduler.progress.showedLife();
            me.worked();
        }
        return new Call(collection, site);
    }

    private static void observe(Task me, Object object) {
        Races races = me.scheduler.races;
        switch (Safety.of(object)) {
            case PLAIN:
                races.read(me, object, Races.STATE, false);
                break;
            case SYNCHRONIZED:
                me.scheduler.locks.acquire(me, object);
                me.scheduler.locks.release(me, object);
                if (!(object instanceof StringBuffer)) {
                    races.acquire(me, ANY_COLLECTION, Races.MONITOR);
                }
                break;
            case CONCURRENT:
                races.acquire(me, object, Races.STATE);
                if (!isAtomic(object)) {
                    races.acquire(me, ANY_COLLECTION, Races.MONITOR);
                }
                break;
            case VIEW:
                races.acquire(me, ANY_COLLECTION, Races.STATE);
                break;
            default:
                break;
        }
    }

    /**
     * A change through a view is released to every collection, under the key {@code MONITOR}; a
     * change to any collection is released to every view, under {@code STATE}.
     */
    private static void publish(Task me, Object object) {
        Races races = me.scheduler.races;
        Safety safety = Safety.of(object);
        if (safety == Safety.UNTRACKED || safety == Safety.BORROWED) {
            return;
        }
        races.release(me, object, safety == Safety.SYNCHRONIZED ? Races.MONITOR : Races.STATE);
        if (!isAtomic(object)) {
            races.release(me, ANY_COLLECTION, Races.STATE);
        }
        // The keys or values of a synchronized map are of the same class as a synchronized set.
        boolean mayBeView = safety == Safety.SYNCHRONIZED && !(object instanceof List)
                && object.getClass().isMemberClass();
        if (safety == Safety.VIEW || mayBeView) {
            races.release(me, ANY_COLLECTION, Races.MONITOR);
        }
    }

    /** As much of an object's state as can be seen without running any of the program's code. */
    private static Object glimpse(Object object) {
        if (object instanceof AtomicBoolean) {
            return ((AtomicBoolean) object).get();
        } else if (object instanceof AtomicInteger) {
            return (long) ((AtomicInteger) object).get();
        } else if (object instanceof AtomicLong) {
            return ((AtomicLong) object).get();
        } else if (object instanceof AtomicReference) {
            return ((AtomicReference<?>) object).get();
        } else if (Safety.of(object) != Safety.PLAIN) {
            return null;
        }
        return object instanceof Map ? ((Map<?, ?>) object).size()
                : object instanceof Collection ? ((Collection<?>) object).size() : 0;
    }

    private static boolean isAtomic(Object object) {
        return object instanceof AtomicBoolean || object instanceof AtomicInteger
                || object instanceof AtomicLong || object instanceof AtomicReference;
    }

    /** The program's own queue classes are not asked, as that would run their code. */
    private static boolean holdsAnything(Object queue) {
        if (!(queue instanceof Collection)) {
            return true;
        }
        boolean isOwn =
                queue.getClass().getClassLoader() != null && Safety.of(queue) != Safety.BORROWED;
        return isOwn || !((Collection<?>) queue).isEmpty();
    }

    /** The library takes the real monitor, so this waits for whoever holds the modelled one. */
    private static void awaitMonitor(Task me, Object monitor) {
        Locks locks = me.scheduler.locks;
        if (locks.holder(monitor) != null) {
            locks.acquire(me, monitor);
            locks.release(me, monitor);
        }
    }
}
