package cardring.engine;

import java.util.Collection;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.BaseStream;

/**
 * The hooks for the program's calls on collections, their views and iterators, and builders. Each
 * comes just before the call, and what it gives goes to {@link Calls#returned} afterwards.
 */
public final class Containers {
    /** What a call does. They go by position, and the rewriter's `Handling` describes them. */
    private enum Handling { GLANCE, LOOK, NEXT, VIEW, REPLACE, MERGE, RESHAPE, POLL, REORDER }

    private static final Handling[] HANDLINGS = Handling.values();

    private static final class Use extends Calls.Call {
        final Object collection;
        Object key;
        final Handling how;
        final int site;
        final Safety safety;
        /** Null while no other task can see the collection. */
        Shadow shadow;
        Variable outerSource;
        int size;
        /** In a ConcurrentHashMap, the entry that is used, and what it held. */
        Variable entry;
        Object held;

        Use(Object collection, Object key, Handling how, int site) {
            this.collection = collection;
            this.key = key;
            this.how = how;
            this.site = site;
            safety = Safety.of(collection);
        }

        void begin(Task me, String method, boolean takesLock) {
            shadow = me.scheduler.shadows.of(collection);
            outerSource = me.source;
            if (safety == Safety.PLAIN) {
                // To compare keys could run the program's code, so only values count as equal.
                if (key != null && !Shadows.isValue(key)) {
                    key = List.of(me.scheduler.shadows.of(key).number);
                }
                size = size(collection);
                Op op = how == Handling.GLANCE ? Op.READ_PLAIN : Op.READ_STRUCTURE;
                Memory.read(me, op, shadow.state());
                entry = how == Handling.REPLACE || key == null ? null : shadow.known(key);
                if (entry != null) {
                    Memory.read(me, Op.READ_PLAIN, entry);
                }
                return;
            }
            observe(me, shadow, takesLock);
            me.source = ordering(shadow);
            size = isLocked(collection) && isWrite() ? size(collection) : 0;
            if (collection.getClass() == ConcurrentHashMap.class && Shadows.isValue(key)
                    && me.history.hasCompany) {
                entry = shadow.entry(key);
                held = ((Map<?, ?>) collection).get(key);
                // Nothing can be worked out from an entry that is missing, unless it has a default.
                if (!"put".equals(method) && (held != null || !"get".equals(method))) {
                    Memory.read(me, Op.READ_VOLATILE, entry);
                }
            }
            boolean changes = how == Handling.POLL ? holdsAnything(collection) : isWrite();
            if (changes) {
                Memory.write(me, Op.WRITE_UNCHECKED, shadow.state(), 0L, true);
            }
            // Others may find what is put in before the call returns, if it calls the program back.
            if (changes && safety == Safety.CONCURRENT) {
                me.history.release(me, shadow.state());
            }
        }

        @Override
        void finish(Task me) {
            if (shadow == null) {
                // A loop that takes from a queue of its own is at work, though no event shows it.
                if (size > 0 && size(collection) < size) {
                    me.markNondeterministic();
                }
                return;
            } else if (isWrite()) {
                // It may hold what a callback has just made.
                me.activity.forgetFresh();
            }
            me.site = site;
            me.source = outerSource;
            if (safety == Safety.PLAIN) {
                finishPlainly(me);
                return;
            } else if (entry != null && isWrite()) {
                Object now = ((Map<?, ?>) collection).get(key);
                Memory.write(me, Op.WRITE_VOLATILE, entry, now, !Shadows.isSame(held, now));
            } else if (isLocked(collection) && isWrite() && size(collection) != size) {
                Memory.write(me, Op.WRITE_STRUCTURE, shadow.state(), 0L, true);
            }
            if (safety == Safety.SYNCHRONIZED || safety == Safety.CONCURRENT && isWrite()) {
                me.history.release(me, ordering(shadow));
            }
        }

        private void finishPlainly(Task me) {
            int now = isWrite() ? size(collection) : size;
            if (now != size || how == Handling.REORDER || key != null && shadow.isOrderedByAccess) {
                Memory.write(me, Op.WRITE_STRUCTURE, shadow.state(), (long) now, true);
            } else if (how == Handling.REPLACE || how == Handling.MERGE) {
                if (key != null) {
                    long value = how == Handling.MERGE ? me.history.events : 0;
                    Memory.write(me, Op.WRITE_PLAIN, shadow.entry(key), value, false);
                }
                Memory.write(me, Op.WRITE_UNCHECKED, shadow.state(), (long) now, true);
            }
        }

        private boolean isWrite() {
            return how.compareTo(Handling.REPLACE) >= 0;
        }
    }

    private Containers() {}

    /**
     * @param key the index or key that the call is given, if any
     * @param method the name of the receiver's method that is called: empty if that could be any,
     *     and null if it is certainly the library's
     */
    public static Object use(Object receiver, Object key, String method, int how, int site) {
        Task me = Task.current();
        if (HANDLINGS[how] == Handling.NEXT) {
            me.activity.iterated(me, receiver);
        }
        Set<String> overridden = Safety.traits(receiver).overridden;
        boolean mayBeOwn = "".equals(method) ? !overridden.isEmpty() : overridden.contains(method);
        if (receiver == null || mayBeOwn) {
            // The program's own method has hooks, and may take a lock.
            return null;
        }
        Object collection = backing(me, receiver);
        Use use = new Use(collection, collection == receiver ? key : null, HANDLINGS[how], site);
        boolean isCursor = receiver instanceof Iterator || receiver instanceof Enumeration;
        if (Memory.approach(me, collection, site)) {
            use.begin(me, method, !isCursor);
            return use;
        }
        use.size = use.safety == Safety.PLAIN ? size(collection) : 0;
        if (!me.history.hasCompany) {
            // How main fills its new collections shows how the program is set up.
            me.site = site;
            me.history.mark(me, History.VISITS);
            me.history.add(me, Op.CALL, me.scheduler.shadows.of(collection).state(), 0, 0);
        }
        return use;
    }

    /** Takes the place of {@link Calls#returned} after a call that gives a view or an iterator. */
    public static void viewed(Object view, Object call) {
        Calls.returned(call);
        Use use = (Use) call;
        if (use == null) {
            return;
        } else if (!(view instanceof BaseStream || view instanceof Spliterator)) {
            wrapped(view, use.collection);
            return;
        }
        Task me = Task.current();
        me.stream = view;
        me.streamed = use.collection;
        if (use.shadow != null && use.safety != Safety.PLAIN) {
            me.source = ordering(use.shadow);
        }
    }

    /** Has just added a stage to a stream. */
    public static void piped(Object next, Object stream) {
        Task me = Task.current();
        me.stream = me.stream == stream ? next : me.stream;
    }

    /** Runs a stream, which only now reads its collection, and takes no lock to do so. */
    public static void drain(Object stream, int site) {
        Task me = Task.current();
        Object source = me.streamed;
        if (stream == me.stream && (Safety.of(source) == Safety.PLAIN || isLocked(source))
                && !me.activity.isFresh(source)) {
            me.site = site;
            Memory.read(me, Op.READ_STRUCTURE, me.scheduler.shadows.of(source).state());
        }
    }

    /** Has just made a wrapper, through which all calls reach the collection. */
    public static void wrapped(Object wrapper, Object collection) {
        Task me = Task.current();
        if (wrapper != null && wrapper != collection && Safety.of(wrapper) != Safety.PLAIN) {
            Shadows shadows = me.scheduler.shadows;
            Shadow shadow =
                    wrapper instanceof Iterator ? shadows.add(wrapper) : shadows.of(wrapper);
            shadow.backing = backing(me, collection);
        }
    }

    /** Has just made a LinkedHashMap. */
    public static void ordered(Object map, boolean byAccess) {
        Task.current().scheduler.shadows.of(map).isOrderedByAccess = byAccess;
    }

    /** Reads a builder, or the like. No other task is let in at such a call. */
    public static void consult(Object object, int site) {
        consult(object, Op.READ_PLAIN, site);
    }

    /** Passes what may be a collection to a method that reads it. */
    public static void pass(Object argument, int site) {
        boolean isCollection = argument instanceof Collection || argument instanceof Map;
        // A subclass may take a lock in the methods through which it is read.
        if (isCollection && Safety.traits(argument).overridden.isEmpty()) {
            consult(backing(Task.current(), argument), Op.READ_STRUCTURE, site);
        }
    }

    /** Changes a builder, or the like. */
    public static void alter(Object object, int site) {
        Task me = Task.current();
        if (object != null && !me.activity.isFresh(object)) {
            me.site = site;
            me.markNondeterministic();
            Shadow shadow = me.scheduler.shadows.of(object);
            if (!isUnguarded(object)) {
                observe(me, shadow, true);
            } else {
                me.history.add(me, Op.WRITE_PLAIN, shadow.state(), me.history.events, 0);
            }
        }
    }

    private static void consult(Object object, Op op, int site) {
        Task me = Task.current();
        if (object != null && !me.activity.isFresh(object)) {
            me.site = site;
            Shadow shadow = me.scheduler.shadows.of(object);
            if (op == Op.READ_PLAIN ? isUnguarded(object) : Safety.of(object) == Safety.PLAIN) {
                Memory.read(me, op, shadow.state());
            } else {
                observe(me, shadow, true);
            }
        }
    }

    /** Reads an object that is not plain. */
    private static void observe(Task me, Shadow shadow, boolean takesLock) {
        Variable ordering = ordering(shadow);
        if (takesLock && Safety.of(shadow.object) == Safety.SYNCHRONIZED) {
            me.scheduler.locks.acquire(me, shadow.object);
            me.scheduler.locks.release(me, shadow.object);
        } else if (ordering != null) {
            me.history.acquire(me, ordering);
        }
        Memory.read(me, Op.READ_UNCHECKED, shadow.state());
    }

    /** The variable through which a thread-safe object orders its users, or null. */
    private static Variable ordering(Shadow shadow) {
        Safety safety = Safety.of(shadow.object);
        return safety == Safety.SYNCHRONIZED ? shadow.lock()
                : safety == Safety.CONCURRENT ? shadow.state() : null;
    }

    private static Object backing(Task me, Object view) {
        Shadow shadow = Safety.of(view) == Safety.PLAIN ? null : me.scheduler.shadows.known(view);
        return shadow == null || shadow.backing == null ? view : shadow.backing;
    }

    /** Whether a builder, or the like, has no lock of its own, and no code that could take one. */
    private static boolean isUnguarded(Object object) {
        Safety.Traits traits = Safety.traits(object);
        return traits.safety == Safety.PLAIN
                || traits.safety == Safety.UNTRACKED && traits.overridden.isEmpty();
    }

    /** Whether it is a plain collection behind a lock, with none of the program's code in it. */
    private static boolean isLocked(Object collection) {
        Safety.Traits traits = Safety.traits(collection);
        return traits.safety == Safety.SYNCHRONIZED && traits.overridden.isEmpty();
    }

    private static int size(Object plain) {
        return plain instanceof Map ? ((Map<?, ?>) plain).size()
                : plain instanceof Collection ? ((Collection<?>) plain).size() : 0;
    }

    /** The program's own queue classes are not asked, as that would run their code. */
    private static boolean holdsAnything(Object queue) {
        return !(queue instanceof Collection) || Report.isOwn(queue.getClass())
                || !((Collection<?>) queue).isEmpty();
    }
}
