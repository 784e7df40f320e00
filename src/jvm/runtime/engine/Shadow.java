package cardring.engine;

import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;

/** What a run knows of one object. */
final class Shadow {
    final Object object;
    final Shadows run;
    final int number;
    /** Whether it orders tasks or has a hash, so that to forget it would change the run. */
    boolean isKept;
    int hash;
    /** The task that holds it as a lock. That task may have ended. */
    Task holder;
    /** A notification that no task in its wait set has taken yet, as the delay that it may be. */
    Delay offer;
    Task longestWaiter;
    /** The collection of which it is a view or an iterator. */
    Object backing;
    /** Whether it is a map in which to look an entry up is to move it. */
    boolean isOrderedByAccess;
    /** The field that it is a handle for. */
    Handles.Cell cell;

    private Variable lock;
    private Variable state;
    private Variable[] elements;
    private Map<Object, Variable> parts;

    Shadow(Object object, Shadows run, int number) {
        this.object = object;
        this.run = run;
        this.number = number;
    }

    Variable lock() {
        isKept = true;
        if (lock == null) {
            lock = new Variable(number, 0, 0, null);
        }
        return lock;
    }

    /** Stands for all that a library object holds. */
    Variable state() {
        if (state == null) {
            Safety.Traits traits = Safety.traits(object);
            isKept |= traits.safety != Safety.PLAIN && traits.safety != Safety.UNTRACKED;
            state = new Variable(number, 0, 0, traits.kind);
        }
        return state;
    }

    Variable field(int field) {
        isKept = true;
        return part(field, 0, 0, null);
    }

    /** What a plain list or map holds under this index or key. */
    Variable entry(Object key) {
        return part(key, 0, 0, state().kind);
    }

    /** A field or an entry, or null if it has not been used. */
    Variable known(Object key) {
        return parts == null ? null : parts.get(key);
    }

    Variable element(int index) {
        if (elements == null) {
            elements = new Variable[Array.getLength(object)];
        }
        if (elements[index] == null) {
            elements[index] = new Variable(number, index, index + 1, null);
        }
        return elements[index];
    }

    Variable elements(int from, int to) {
        return part((long) from << Integer.SIZE | to, from, to, null);
    }

    private Variable part(Object key, int from, int to, String kind) {
        Variable part = known(key);
        if (part == null) {
            parts = parts == null ? new HashMap<>() : parts;
            part = new Variable(number, from, to, kind);
            parts.put(key, part);
        }
        return part;
    }
}
