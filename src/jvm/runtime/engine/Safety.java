package cardring.engine;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;

/** What a library object does to keep two threads apart. */
enum Safety {
    /** Nothing, so its use must be ordered by the program. */
    PLAIN,
    /** It takes its own monitor, where the rewriter cannot see. */
    SYNCHRONIZED,
    /** What is put into it happens before it is taken out. */
    CONCURRENT,
    /** It shows its ordering for itself, as a copy of the JDK's class with hooks in it. */
    BORROWED,
    /** It is no collection, or is immutable, or the program's own code holds its state. */
    UNTRACKED;

    private static final Set<String> PLAIN_CLASSES = Set.of(
            "java.util.ArrayList", "java.util.LinkedList", "java.util.ArrayDeque",
            "java.util.PriorityQueue", "java.util.HashMap", "java.util.LinkedHashMap",
            "java.util.TreeMap", "java.util.EnumMap", "java.util.IdentityHashMap",
            "java.util.HashSet", "java.util.LinkedHashSet", "java.util.TreeSet", "java.util.BitSet",
            "java.util.RegularEnumSet", "java.util.StringJoiner", "java.lang.StringBuilder");
    private static final Set<String> SYNCHRONIZED_CLASSES = Set.of(
            "java.util.Vector", "java.util.Stack", "java.util.Hashtable", "java.util.Properties",
            "java.lang.StringBuffer");
    private static final Set<String> OTHER_CONCURRENT_CLASSES = Set.of(
            "java.util.Observable", "java.beans.PropertyChangeSupport");

    /** What is known of a class, by the nearest class of the library's that it extends. */
    static final class Traits {
        final Safety safety;
        /** The simple name of that class, or of the nearest public one above it. */
        final String kind;
        /** The names of the methods that the program's own subclasses declare. */
        final Set<String> overridden = new HashSet<>();

        private Traits(Class<?> type) {
            Class<?> base = type;
            for (; Report.isOwn(base) && !base.isArray(); base = base.getSuperclass()) {
                for (Method method : base.getDeclaredMethods()) {
                    if (!Modifier.isStatic(method.getModifiers())) {
                        overridden.add(method.getName());
                    }
                }
            }
            Safety inherited = classify(base.getName());
            // Whether a call added or removed is told by the size.
            safety = inherited == PLAIN && overridden.contains("size") ? UNTRACKED : inherited;
            while (!Modifier.isPublic(base.getModifiers())
                    && base.getSuperclass() != Object.class) {
                base = base.getSuperclass();
            }
            String name = base.getName().replace('$', '.');
            kind = name.substring(name.lastIndexOf('.') + 1);
        }
    }

    private static final ClassValue<Traits> BY_CLASS = new ClassValue<>() {
        @Override
        protected Traits computeValue(Class<?> type) {
            return new Traits(type);
        }
    };

    static Traits traits(Object object) {
        return BY_CLASS.get(object == null ? Object.class : object.getClass());
    }

    static Safety of(Object object) {
        return traits(object).safety;
    }

    private static Safety classify(String name) {
        if (PLAIN_CLASSES.contains(name)) {
            return PLAIN;
        } else if (SYNCHRONIZED_CLASSES.contains(name)
                || name.startsWith("java.util.Collections$Synchronized")) {
            return SYNCHRONIZED;
        } else if (name.startsWith(Report.BORROWED)) {
            return BORROWED;
        }
        boolean isConcurrent =
                name.startsWith("java.util.concurrent.") || OTHER_CONCURRENT_CLASSES.contains(name);
        return isConcurrent ? CONCURRENT : UNTRACKED;
    }
}
