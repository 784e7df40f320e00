package cardring.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * Numbers objects in the order in which they are first asked about. It has to search, because the
 * JVM is told to give every object the same identity hash, so that hash tables keep one order.
 */
public final class Identities {
    private final List<Object> objects = new ArrayList<>();

    Identities() {}

    public int number(Object object) {
        for (int i = objects.size() - 1; i >= 0; i--) {
            if (objects.get(i) == object) {
                return i;
            }
        }
        objects.add(object);
        return objects.size() - 1;
    }

    int size() {
        return objects.size();
    }
}
