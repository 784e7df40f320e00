package cardring.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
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

    /** The shadows of one class, the most recently used last. */
    private static final class Recent {
        final List<Shadow> shadows = new ArrayList<>();
        int room = 2 * RECENT;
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
        List<Shadow> shadows = recent(object).shadows;
        for (int last = shadows.size() - 1, at = last; at >= 0; at--) {
            Shadow shadow = shadows.get(at);
            if (shadow.object == object) {
                if (at < last) {
                    shadows.add(shadows.remove(at));
                }
                return shadow;
            }
        }
        return null;
    }

    /** For an object that is known to be new. */
    Shadow add(Object object) {
        Shadow shadow = new Shadow(object, this, ++objects);
        if (object instanceof Shadowed) {
            ((Shadowed) object).shadow = shadow;
            return shadow;
        }
        Recent recent = recent(object);
        if (recent.shadows.size() == recent.room) {
            scheduler.history.blur(scheduler.running());
            recent.shadows.subList(0, recent.room - RECENT).removeIf(it -> !it.isKept);
            recent.room = recent.shadows.size() + RECENT;
        }
        recent.shadows.add(shadow);
        return shadow;
    }

    /** A number that tells a value from most others, found without running the program's code. */
    int value(Object object) {
        return object == null ? 0 : isValue(object) ? object.hashCode() : of(object).number;
    }

    /** Whether it is a string or a box, whose identity is of no account. */
    static boolean isValue(Object object) {
        return object instanceof String || object instanceof Integer || object instanceof Long
                || object instanceof Boolean || object instanceof Character
                || object instanceof Double;
    }

    static boolean isSame(Object one, Object other) {
        return one == other || isValue(one) && one.equals(other);
    }

    private Recent recent(Object object) {
        return classes.computeIfAbsent(object.getClass().getName(), name -> new Recent());
    }
}
