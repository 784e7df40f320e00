package cardring.engine;

import java.util.Set;

/** What a library object does to keep two threads apart. */
enum Safety {
    /** Nothing, so its use must be ordered by the program. */
    PLAIN,
    /** It takes its own monitor, where the rewriter cannot see. */
    SYNCHRONIZED,
    /** What is put into it happens before it is taken out. */
    CONCURRENT,
    /** It is a view or an iterator, and what lies behind it may be concurrent or synchronized. */
    VIEW,
    /** It shows its ordering for itself, as a copy of the JDK's class with hooks in it. */
    BORROWED,
    /** It is an array, an immutable collection or a part of a plain one, or there is no object. */
    UNTRACKED;

    /** A subclass may have synchronized its methods, so only the library's own classes count. */
    private static final Set<String> PLAIN_CLASSES = Set.of(
            "java.util.ArrayList", "java.util.LinkedList", "java.util.ArrayDeque",
            "java.util.PriorityQueue", "java.util.HashMap", "java.util.LinkedHashMap",
            "java.util.TreeMap", "java.util.EnumMap", "java.util.IdentityHashMap",
            "java.util.HashSet", "java.util.LinkedHashSet", "java.util.TreeSet", "java.util.BitSet",
            "java.util.StringJoiner", "java.lang.StringBuilder", "java.text.SimpleDateFormat");
    private static final Set<String> SYNCHRONIZED_CLASSES = Set.of(
            "java.util.Vector", "java.util.Stack", "java.util.Hashtable", "java.util.Properties",
            "java.lang.StringBuffer");

    private static final ClassValue<Safety> BY_CLASS = new ClassValue<>() {
        @Override
        protected Safety computeValue(Class<?> type) {
            return classify(type);
        }
    };

    static Safety of(Object object) {
        return object == null ? UNTRACKED : BY_CLASS.get(object.getClass());
    }

    private static Safety classify(Class<?> type) {
        String name = type.getName();
        if (PLAIN_CLASSES.contains(name)) {
            return PLAIN;
        }
        for (Class<?> it = type; it != null; it = it.getSuperclass()) {
            if (SYNCHRONIZED_CLASSES.contains(it.getName())
                    || it.getName().startsWith("java.util.Collections$Synchronized")) {
                return SYNCHRONIZED;
            }
        }
        if (name.startsWith(Report.BORROWED)) {
            return BORROWED;
        }
        String outer = name.split("\\$")[0];
        if (type.isArray() || PLAIN_CLASSES.contains(outer)
                || outer.equals("java.util.ImmutableCollections")
                || outer.equals("java.util.Arrays")) {
            return UNTRACKED;
        }
        return name.startsWith("java.") && !outer.equals(name) ? VIEW : CONCURRENT;
    }
}
