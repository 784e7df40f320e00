package cardring.engine;

import java.util.HashMap;
import java.util.Map;

/**
 * What the race detector remembers of each object.
 *
 * <p>Objects cannot be hashed, as the JVM gives them all one identity hash. So the most recently
 * used of each class are searched, and the rest forgotten. A forgotten object's clock passes to
 * every later one of its class: that can hide a race, but never invents one.
 */
final class Shadows {
    private static final int KEPT = 512;
    private static final int MAX_VARIABLES = 4_096;

    static final class Shadow {
        private final Object object;
        private final VectorClock inherited;
        private final Map<Integer, Variable> variables = new HashMap<>();

        private Shadow(Object object, VectorClock inherited) {
            this.object = object;
            this.inherited = inherited;
        }

        /** A field by its number, or an element by its index. */
        Variable variable(int key) {
            Variable variable = variables.get(key);
            if (variable == null) {
                variable = new Variable(inherited);
                if (key < 0 || variables.size() < MAX_VARIABLES) {
                    variables.put(key, variable);
                }
            }
            return variable;
        }
    }

    /** The shadows of one class, the most recently used first. */
    private static final class Recent {
        final Shadow[] shadows = new Shadow[KEPT];
        final VectorClock forgotten = new VectorClock();
        int size;

        Shadow of(Object object) {
            int at = 0;
            while (at < size && shadows[at].object != object) {
                at++;
            }
            Shadow shadow = at < size ? shadows[at] : new Shadow(object, forgotten);
            if (at == KEPT) {
                shadows[--at].variables.values().forEach(it -> it.passClockTo(forgotten));
            }
            size = Math.max(size, at + 1);
            System.arraycopy(shadows, 0, shadows, 1, at);
            shadows[0] = shadow;
            return shadow;
        }
    }

    private final Map<String, Recent> classes = new HashMap<>();
    private final Shadow statics = new Shadow(null, new VectorClock());

    /** Null stands for the owner of all static fields. */
    Shadow of(Object object) {
        if (object == null) {
            return statics;
        }
        return classes.computeIfAbsent(object.getClass().getName(), it -> new Recent()).of(object);
    }
}
