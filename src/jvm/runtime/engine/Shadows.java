package cardring.engine;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds each object's {@link Shadow}.
 *
 * <p>The JVM is told to give every object one identity hash, so that hash tables keep one order.
 * Arrays and the library's objects must therefore be searched for, and one that is plain data and
 * has long gone unused gets a new shadow. That can hide a race, but never invents one.
 */
public final class Shadows {
    /** How many objects of one class are sure to be remembered. */
    private static final int RECENT = 1_024;
    /** The same for streams, which hold large buffers, and are often opened for a single line. */
    private static final int RECENT_STREAMS = 64;

    /** The objects of one class and their shadows, the most recently used last. */
    private static final class Recent {
        Object[] objects = {};
        Shadow[] shadows = {};
        int size;

        Shadow find(Object object) {
            int at = size - 1;
            while (at >= 0 && objects[at] != object) {
                at--;
            }
            Shadow shadow = at < 0 ? null : shadows[at];
            if (shadow != null && at < size - 1) {
                System.arraycopy(objects, at + 1, objects, at, size - at - 1);
                System.arraycopy(shadows, at + 1, shadows, at, size - at - 1);
                size--;
                add(shadow);
            }
            return shadow;
        }

        void add(Shadow shadow) {
            objects[size] = shadow.object;
            shadows[size++] = shadow;
        }

        /** Forgets what it may of all but the last few, and makes room for more. */
        void thin(int few) {
            Shadow[] all = shadows;
            int count = size;
            size = 0;
            for (int at = 0; at < count; at++) {
                if (all[at].isKept || at >= count - few) {
                    add(all[at]);
                }
            }
            int room = size + Math.min(few, size + 8);
            objects = Arrays.copyOf(objects, room);
            shadows = Arrays.copyOf(shadows, room);
        }
    }

    private final Scheduler scheduler;
    private final Map<String, Recent> classes = new HashMap<>();
    private final Shadow statics = new Shadow(null, this, 0);
    private int objects;
    private int hashes;

    Shadows(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Numbers objects from 1, in the order in which they are first asked about. */
    public int hash(Object object) {
        Shadow shadow = of(object);
        shadow.isKept = true;
        if (shadow.hash == 0) {
            shadow.hash = ++hashes;
            scheduler.count();
        } else {
            scheduler.history.depend(scheduler.running(), scheduler.counters);
        }
        return shadow.hash;
    }

    /** Null stands for the owner of all static fields. */
    Shadow of(Object object) {
        Shadow shadow = known(object);
        return shadow != null ? shadow : add(object);
    }

    /** Null if the object has no shadow yet. */
    Shadow known(Object object) {
        if (object == null) {
            return statics;
        }
        if (object instanceof Shadowed) {
            // A clone begins with the shadow of its original.
            Shadow shadow = ((Shadowed) object).shadow;
            return shadow != null && shadow.object == object && shadow.run == this ? shadow : null;
        }
        return recent(object).find(object);
    }

    /** For an object that is known to be new. */
    Shadow add(Object object) {
        Shadow shadow = new Shadow(object, this, ++objects);
        if (object instanceof Shadowed) {
            ((Shadowed) object).shadow = shadow;
            return shadow;
        }
        Recent recent = recent(object);
        if (recent.size == recent.objects.length) {
            int before = recent.size;
            recent.thin(object instanceof AutoCloseable ? RECENT_STREAMS : RECENT);
            if (recent.size < before) {
                scheduler.history.blur(scheduler.running());
            }
        }
        recent.add(shadow);
        return shadow;
    }

    /** A number that tells a value from most others, found without running the program's code. */
    int value(Object object) {
        return object == null ? 0 : isValue(object) ? object.hashCode() : of(object).number;
    }

    /** Whether it is a string or a number, whose identity is of no account. */
    static boolean isValue(Object object) {
        return object instanceof String || object instanceof Integer || object instanceof Long
                || object instanceof Boolean || object instanceof Character
                || object instanceof Double || object instanceof Number
                && (object.getClass() == BigInteger.class || object.getClass() == BigDecimal.class);
    }

    static boolean isSame(Object one, Object other) {
        return one == other || isValue(one) && one.equals(other);
    }

    private Recent recent(Object object) {
        return classes.computeIfAbsent(object.getClass().getName(), name -> new Recent());
    }
}
