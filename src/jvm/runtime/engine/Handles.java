package cardring.engine;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicMarkableReference;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicStampedReference;

/**
 * The hooks for a variable that the program reaches through the library: an atomic, or a field or
 * an element behind a VarHandle, a field updater or reflection. Each comes just before the call,
 * and what it gives goes to {@link Calls#returned} afterwards.
 */
public final class Handles {
    /** The bits of a mode. */
    private static final int READS = 1;
    private static final int WRITES = 2;
    private static final int PLAIN = 4;

    /** A field that the program has named. */
    static final class Cell {
        final Field field;
        final Integer number;

        Cell(Task me, Field field) {
            this.field = field;
            number = me.scheduler.layout.field(field.getDeclaringClass(), field.getName());
        }
    }

    private static final class Access extends Calls.Call {
        final Object target;
        final int index;
        /** Null unless the variable is a field. */
        final Field field;
        final Variable variable;
        final int mode;
        final int site;
        Object before;
        Variable outerSource;
        int events;

        Access(Object target, int index, Field field, Variable variable, int mode, int site) {
            this.target = target;
            this.index = index;
            this.field = field;
            this.variable = variable;
            this.mode = mode;
            this.site = site;
        }

        Access begin(Task me) {
            read(me);
            if ((mode & WRITES) == 0) {
                return null;
            }
            before = glimpse();
            outerSource = me.source;
            me.source = variable;
            events = me.history.events;
            return this;
        }

        @Override
        void finish(Task me) {
            me.site = site;
            me.source = outerSource;
            // The call ran a function of the program's, during which others may have moved.
            if (events != me.history.events) {
                read(me);
            }
            Object after = glimpse();
            boolean changes = !Shadows.isSame(before, after);
            Op op = (mode & PLAIN) == 0 ? Op.WRITE_VOLATILE : Op.WRITE_PLAIN;
            variable.isWritten = false;
            if (after instanceof Number && after.getClass().getClassLoader() == null
                    || after instanceof Boolean || after instanceof Character) {
                Memory.write(me, op, variable, Hooks.bits(after), changes);
            } else {
                Memory.write(me, op, variable, after, changes);
            }
        }

        private void read(Task me) {
            if ((mode & READS) != 0) {
                Memory.read(me, (mode & PLAIN) == 0 ? Op.READ_VOLATILE : Op.READ_PLAIN, variable);
            }
        }

        /** The variable's value, found without running any of the program's code. */
        private Object glimpse() {
            if (field == null) {
                return target.getClass().isArray() ? Array.get(target, index) : held(target, index);
            }
            try {
                return field.get(target);
            } catch (IllegalAccessException problem) {
                throw Task.current().scheduler.unsupported(null);
            }
        }
    }

    private Handles() {}

    /** Calls on an atomic, or on the like. The index counts only for an atomic array. */
    public static Object atomic(Object atomic, int index, int mode, int site) {
        Task me = Task.current();
        if (atomic == null || !Memory.approach(me, atomic, site)) {
            return null;
        }
        Shadow shadow = me.scheduler.shadows.of(atomic);
        boolean isArray = atomic instanceof AtomicIntegerArray || atomic instanceof AtomicLongArray
                || atomic instanceof AtomicReferenceArray;
        Variable state = shadow.state();
        return new Access(atomic, index, null, isArray ? shadow.entry(index) : state, mode, site)
                .begin(me);
    }

    /** Has just made a handle or an updater for the field of this name. */
    public static void named(Object handle, Class<?> type, String name) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    Task me = Task.current();
                    Shadow shadow = me.scheduler.shadows.of(handle);
                    shadow.isKept = true;
                    shadow.cell = new Cell(me, field);
                    return;
                }
            }
        }
    }

    /** Calls on a handle, an updater or a Field, with any first arguments that it has. */
    public static Object through(Object handle, Object target, int index, int mode, int site) {
        Task me = Task.current();
        Shadows shadows = me.scheduler.shadows;
        if (handle instanceof Field) {
            Field field = (Field) handle;
            named(handle, field.getDeclaringClass(), field.getName());
            int order = Modifier.isVolatile(field.getModifiers()) ? 0 : PLAIN;
            return field(me, shadows.of(handle).cell, target, mode | order, site);
        }
        Cell cell = shadows.of(handle).cell;
        if (cell != null) {
            return field(me, cell, target, mode, site);
        }
        if (!Hooks.has(target, index) || !Memory.approach(me, target, site)) {
            return null;
        }
        Shadow array = shadows.of(target);
        array.isKept = true;
        return new Access(target, index, null, array.element(index), mode, site).begin(me);
    }

    private static Object field(Task me, Cell cell, Object target, int mode, int site) {
        Class<?> declarer = cell.field.getDeclaringClass();
        boolean isStatic = Modifier.isStatic(cell.field.getModifiers());
        me.site = site;
        if (!Report.isOwn(declarer) || cell.number == null && (mode & WRITES) != 0) {
            throw me.scheduler.unsupported(null);
        } else if (isStatic) {
            Statics.use(declarer.getName());
        }
        Object owner = isStatic ? null : target;
        if (cell.number == null || !isStatic && !declarer.isInstance(target)
                || !Memory.approach(me, owner, site)) {
            return null;
        }
        cell.field.setAccessible(true);
        Variable variable = me.scheduler.shadows.of(owner).field(cell.number);
        return new Access(owner, 0, cell.field, variable, mode, site).begin(me);
    }

    /** What an atomic holds. If that cannot be seen, it is something that is new each time. */
    private static Object held(Object atomic, int index) {
        Shadows shadows = Task.current().scheduler.shadows;
        if (atomic instanceof AtomicBoolean) {
            return ((AtomicBoolean) atomic).get();
        } else if (atomic instanceof AtomicInteger) {
            return ((AtomicInteger) atomic).get();
        } else if (atomic instanceof AtomicLong) {
            return ((AtomicLong) atomic).get();
        } else if (atomic instanceof AtomicReference) {
            return ((AtomicReference<?>) atomic).get();
        } else if (atomic instanceof AtomicIntegerArray) {
            return ((AtomicIntegerArray) atomic).get(index);
        } else if (atomic instanceof AtomicLongArray) {
            return ((AtomicLongArray) atomic).get(index);
        } else if (atomic instanceof AtomicReferenceArray) {
            return ((AtomicReferenceArray<?>) atomic).get(index);
        } else if (atomic instanceof AtomicStampedReference) {
            AtomicStampedReference<?> pair = (AtomicStampedReference<?>) atomic;
            return Rng.mix(shadows.value(pair.getReference())) + pair.getStamp();
        } else if (atomic instanceof AtomicMarkableReference) {
            AtomicMarkableReference<?> pair = (AtomicMarkableReference<?>) atomic;
            return Rng.mix(shadows.value(pair.getReference())) + (pair.isMarked() ? 1 : 0);
        }
        return Rng.mix(++Task.current().glimpses);
    }
}
