package cardring.engine;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What the rewriter makes the program call at its own instructions; {@link Calls} has the hooks for
 * its calls into the library. Each hook comes just before the instruction that it stands for, and a
 * site is that instruction's number in the rewriter's table.
 *
 * <p>A field goes by a number, which is odd if it is volatile. A static field's owner is null.
 */
public final class Hooks {
    /** A longer run of elements than this is one variable. */
    private static final int FEW_ELEMENTS = 64;

    private Hooks() {}

    public static void read(Object owner, int field, int site) {
        Task me = Task.current();
        if (Memory.approach(me, owner, site)) {
            Variable variable = me.scheduler.shadows.of(owner).field(field);
            Memory.read(me, isVolatile(field) ? Op.READ_VOLATILE : Op.READ_PLAIN, variable);
        }
    }

    /** Reads a field that only constructors write. All that can be amiss is its publication. */
    public static void readSettled(Object owner, int field, int site) {
        Task me = Task.current();
        Shadow shadow = me.history.hasCompany ? me.scheduler.shadows.known(owner) : null;
        Variable variable = shadow == null ? null : shadow.known(field);
        if (variable != null && variable.seenBy != me) {
            me.site = site;
            Memory.read(me, Op.READ_PLAIN, variable);
            variable.seenBy = me;
        }
    }

    /** Writes a number or a boolean. Others may run first, so `old` holds only until a write. */
    public static void write(Object owner, long old, long value, int field, int site) {
        Task me = Task.current();
        if (Memory.approach(me, owner, site)) {
            Variable variable = me.scheduler.shadows.of(owner).field(field);
            boolean changes = value != (variable.isWritten ? variable.bits : old);
            variable.isWritten = true;
            variable.bits = value;
            Memory.write(me, writing(field, Op.WRITE_PLAIN), variable, value, changes);
        }
    }

    public static void write(Object owner, Object old, Object value, int field, int site) {
        Task me = Task.current();
        if (Memory.approach(me, owner, site)) {
            Variable variable = me.scheduler.shadows.of(owner).field(field);
            boolean changes = value != (variable.isWritten ? variable.reference : old);
            variable.isWritten = true;
            variable.reference = value;
            Memory.write(me, writing(field, Op.WRITE_PLAIN), variable, value, changes);
        }
    }

    /** A constructor writes a field of its object. No other task is let in first. */
    public static void initialise(Object owner, int field, int site) {
        Task me = Task.current();
        if (me.history.hasCompany) {
            Variable variable = me.scheduler.shadows.of(owner).field(field);
            variable.isWritten = false;
            me.site = site;
            me.history.add(me, writing(field, Op.WRITE_INITIAL), variable, 0, 0);
        }
    }

    public static void readElement(Object array, int index, int site) {
        Task me = Task.current();
        if (has(array, index) && Memory.approach(me, array, site)) {
            Memory.read(me, Op.READ_PLAIN, me.scheduler.shadows.of(array).element(index));
        }
    }

    public static void writeElement(Object array, int index, long value, int site) {
        Task me = Task.current();
        me.activity.filled(array);
        if (has(array, index) && Memory.approach(me, array, site)) {
            Variable variable = me.scheduler.shadows.of(array).element(index);
            boolean changes = bits(Array.get(array, index)) != value;
            Memory.write(me, Op.WRITE_PLAIN, variable, value, changes);
        }
    }

    public static void writeElement(Object array, int index, Object value, int site) {
        Task me = Task.current();
        me.activity.filled(array);
        if (has(array, index) && Memory.approach(me, array, site)) {
            Variable variable = me.scheduler.shadows.of(array).element(index);
            Memory.write(me, Op.WRITE_PLAIN, variable, value, ((Object[]) array)[index] != value);
        }
    }

    /** The library is about to use these elements, as far as the array has them. */
    public static void approachElements(Object array, int from, int to, int site) {
        if (from < to && has(array, from)) {
            Memory.approach(Task.current(), array, site);
        }
    }

    public static void readElements(Object array, int from, int to, int site) {
        approachElements(array, from, to, site);
        Task me = Task.current();
        for (Variable variable : elements(me, array, from, to)) {
            Memory.read(me, Op.READ_PLAIN, variable);
        }
    }

    /** Of a long run of elements, the first stands for what all now hold. */
    public static void wroteElements(Object array, int from, int to, int site) {
        Task me = Task.current();
        me.site = site;
        me.activity.filled(array);
        for (Variable variable : elements(me, array, from, to)) {
            Object value = Array.get(array, variable.from);
            variable.isWatched = true;
            if (array instanceof Object[]) {
                Memory.write(me, Op.WRITE_PLAIN, variable, value, true);
            } else {
                Memory.write(me, Op.WRITE_PLAIN, variable, bits(value), true);
            }
        }
    }

    private static List<Variable> elements(Task me, Object array, int from, int to) {
        List<Variable> variables = new ArrayList<>();
        if (has(array, from) && !me.activity.isFresh(array)) {
            Shadow shadow = me.scheduler.shadows.of(array);
            int end = Math.min(to, Array.getLength(array));
            if (end - from > FEW_ELEMENTS) {
                return List.of(shadow.elements(from, end));
            }
            for (int index = from; index < end; index++) {
                variables.add(shadow.element(index));
            }
        }
        return variables;
    }

    public static void enter(Object monitor, int site) {
        Task me = Task.current();
        Locks locks = me.scheduler.locks;
        if (locks.holdCount(me, Objects.requireNonNull(monitor)) == 0) {
            me.isAboutToLock = true;
            me.scheduler.point(me, site);
            me.isAboutToLock = false;
        }
        me.site = site;
        locks.acquire(me, monitor);
    }

    /** Never throws: javac's handler for a synchronized block covers its own exit. */
    public static void exit(Object monitor) {
        Task me = Task.calling();
        me.scheduler.locks.release(me, monitor);
    }

    public static void enterMethod(Object monitor, int site) {
        enter(monitor, site);
        Task.calling().methodMonitors.add(monitor);
    }

    public static void exitMethod() {
        Task me = Task.calling();
        exit(me.methodMonitors.remove(me.methodMonitors.size() - 1));
    }

    /** Calls one of the program's own getters or setters, whose line alone would say little. */
    public static void callAccessor(int site) {
        Task me = Task.current();
        if (me.history.hasCompany) {
            me.site = site;
            me.history.add(me, Op.ENTER, 0);
        }
    }

    /** Compares a variable with this number, to decide whether to update it. */
    public static void compare(long bound) {
        Task me = Task.current();
        if (me.hasRead) {
            me.hasRead = false;
            int flags = bound == (int) bound ? History.IS_NUMBER : 0;
            me.history.add(me, Op.BOUND, null, (int) bound, flags);
        }
    }

    /** Goes round a loop that counts or iterates. */
    public static void count(int site) {
        Task me = Task.current();
        me.activity.closing = 0;
        me.scheduler.moveOn(me, site);
    }

    /** Is at the end of any other loop. */
    public static void close(int site) {
        Task.current().activity.closing = site;
    }

    /** Is at the head of such a loop, having shown each local variable that it carries. */
    public static void head(int site) {
        Task me = Task.current();
        me.activity.visit(me, site);
    }

    public static void carry(long local) {
        Task.current().activity.carry(local);
    }

    public static void carry(Object local) {
        Task.current().activity.carry(local);
    }

    /** Has just made an array or a collection. */
    public static void made(Object object) {
        Task.current().activity.made(object);
    }

    /** Has just put text together, or is about to write it. */
    public static void composed(Object text, int site) {
        Task me = Task.current();
        if (text instanceof String) {
            me.scheduler.composed(me, site, (String) text);
        }
    }

    /** Enters a method that library code may have called, with what it took from a collection. */
    public static void callback() {
        Task me = Task.current();
        me.calledBack = true;
        if (me.source != null) {
            me.history.acquire(me, me.source);
        }
    }

    /** Has caught what may be the end of its run, or a failure of ours. */
    public static void caught(Throwable thrown) {
        Crash.disownIfOurs(Task.current(), thrown);
    }

    /** A whole number stands for itself, and any other has a digest. */
    public static long bits(double real) {
        return real == (int) real ? (int) real : Rng.mix(Double.doubleToLongBits(real));
    }

    /** What the rewriter makes of a number, a character or a boolean. */
    static long bits(Object box) {
        if (box instanceof Boolean) {
            return (Boolean) box ? 1 : 0;
        } else if (box instanceof Character) {
            return (Character) box;
        }
        boolean isReal = box instanceof Double || box instanceof Float;
        Number number = (Number) box;
        return isReal ? bits(number.doubleValue()) : number.longValue();
    }

    static boolean has(Object array, int index) {
        return array != null && array.getClass().isArray() && index >= 0
                && index < Array.getLength(array);
    }

    private static boolean isVolatile(int field) {
        return field % 2 == 1;
    }

    private static Op writing(int field, Op plain) {
        return isVolatile(field) ? Op.WRITE_VOLATILE : plain;
    }
}
