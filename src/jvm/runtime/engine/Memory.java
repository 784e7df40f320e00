package cardring.engine;

import cardring.engine.Activity.Deed;
import java.lang.reflect.Array;

/** Puts reads and writes into the history, and notes which of them could end another's wait. */
final class Memory {
    private Memory() {}

    /** Lets other tasks in before an access. False if none of them can see the object yet. */
    static boolean approach(Task me, Object target, int site) {
        if (me.activity.isFresh(target)) {
            return false;
        }
        me.activity.did(Deed.READ);
        me.scheduler.point(me, site);
        return true;
    }

    static void read(Task me, Op op, Variable variable) {
        variable.isWatched |= me.scheduler.layout.steers(me.site);
        me.hasRead = me.history.hasCompany;
        boolean isExcused = me.isOptimistic && op != Op.READ_VOLATILE;
        me.history.add(me, isExcused ? Op.READ_UNCHECKED : op, variable, 0, 0);
    }

    static void write(Task me, Op op, Variable variable, long bits, boolean changes) {
        int flags = (changes ? History.CHANGES : 0) | (bits == (int) bits ? History.IS_NUMBER : 0);
        write(me, op, variable, bits == (int) bits ? (int) bits : (int) Rng.mix(bits), flags);
    }

    static void write(Task me, Op op, Variable variable, Object value, boolean changes) {
        int flags = changes ? History.CHANGES : 0;
        Shadows shadows = me.scheduler.shadows;
        // What was done to it while it was fresh comes into the history as it is published.
        if (me.activity.isFresh(value) && Safety.of(value) == Safety.PLAIN) {
            me.history.add(me, Op.WRITE_INITIAL, shadows.of(value).state(), 0, 0);
        } else if (me.activity.isFresh(value) && value == me.activity.lastFilled) {
            int length = Array.getLength(value);
            Shadow array = shadows.of(value);
            Variable all = length == 1 ? array.element(0) : array.elements(0, length);
            me.history.add(me, Op.WRITE_INITIAL, all, 0, 0);
        }
        flags |= value == null || Shadows.isValue(value) ? 0 : History.REFERS;
        write(me, op, variable, shadows.value(value), flags);
    }

    private static void write(Task me, Op op, Variable variable, int value, int flags) {
        me.history.add(me, op, variable, value, flags);
        if ((flags & History.CHANGES) == 0) {
            return;
        }
        if (variable.isWatched || op == Op.WRITE_STRUCTURE || op == Op.WRITE_UNCHECKED) {
            variable.isWatched = false;
            me.scheduler.changed();
        } else {
            me.activity.did(Deed.TALLY);
            me.activity.forgetFresh();
            me.scheduler.stirred(me);
        }
    }
}
