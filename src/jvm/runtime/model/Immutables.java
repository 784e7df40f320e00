package cardring.model;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collector;
import java.util.stream.Collectors;

/**
 * Stands in for Set.of, Map.of and their kin, whose order changes with every JVM. These keep the
 * order that they were given. The rewriter passes the arguments of any {@code of} as one array.
 */
public final class Immutables {
    private Immutables() {}

    public static <T> Collector<T, ?, Set<T>> toUnmodifiableSet() {
        return Collectors.collectingAndThen(Collectors.toList(), OfSet::copyOf);
    }

    public static <T, K, V> Collector<T, ?, Map<K, V>> toUnmodifiableMap(
            Function<? super T, ? extends K> key, Function<? super T, ? extends V> value) {
        return Collectors.collectingAndThen(Collectors.toMap(key, value), OfMap::copyOf);
    }

    public static <T, K, V> Collector<T, ?, Map<K, V>> toUnmodifiableMap(
            Function<? super T, ? extends K> key, Function<? super T, ? extends V> value,
            BinaryOperator<V> merge) {
        return Collectors.collectingAndThen(Collectors.toMap(key, value, merge), OfMap::copyOf);
    }

    public static final class OfSet {
        private OfSet() {}

        public static Set<Object> of(Object[] elements) {
            Set<Object> set = copyOf(List.of(elements));
            if (set.size() < elements.length) {
                throw new IllegalArgumentException("duplicate element");
            }
            return set;
        }

        public static <E> Set<E> copyOf(Collection<? extends E> elements) {
            return Collections.unmodifiableSet(new LinkedHashSet<>(List.copyOf(elements)));
        }
    }

    public static final class OfMap {
        private OfMap() {}

        public static Map<Object, Object> of(Object[] keysAndValues) {
            Map<Object, Object> map = new LinkedHashMap<>();
            for (int i = 0; i < keysAndValues.length; i += 2) {
                put(map, keysAndValues[i], keysAndValues[i + 1]);
            }
            return Collections.unmodifiableMap(map);
        }

        public static Map<Object, Object> ofEntries(Map.Entry<?, ?>[] entries) {
            Map<Object, Object> map = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : entries) {
                put(map, entry.getKey(), entry.getValue());
            }
            return Collections.unmodifiableMap(map);
        }

        public static <K, V> Map<K, V> copyOf(Map<? extends K, ? extends V> entries) {
            Map<K, V> map = new LinkedHashMap<>();
            entries.forEach((key, value) -> put(map, key, value));
            return Collections.unmodifiableMap(map);
        }

        private static <K, V> void put(Map<K, V> map, K key, V value) {
            if (map.put(Objects.requireNonNull(key), Objects.requireNonNull(value)) != null) {
                throw new IllegalArgumentException("duplicate key: " + key);
            }
        }
    }
}
