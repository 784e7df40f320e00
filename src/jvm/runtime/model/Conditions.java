package cardring.model;

import cardring.engine.Report;
import cardring.engine.Task;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/** Stands in for a Condition's waits, which may return unasked, although the JDK's never do. */
public final class Conditions {
    private Conditions() {}

    public static void await(Condition condition) throws InterruptedException {
        if (!hasWokenUnasked(condition)) {
            condition.await();
        }
    }

    public static boolean await(Condition condition, long time, TimeUnit unit)
            throws InterruptedException {
        return unit.toNanos(time) > 0 && hasWokenUnasked(condition) || condition.await(time, unit);
    }

    public static long awaitNanos(Condition condition, long nanos) throws InterruptedException {
        return nanos > 0 && hasWokenUnasked(condition) ? nanos : condition.awaitNanos(nanos);
    }

    private static boolean hasWokenUnasked(Condition condition) throws InterruptedException {
        // One of the program's own does just what its code says.
        boolean wakes = condition.getClass().getName().startsWith(Report.BORROWED)
                && Task.current().wakesSpuriously();
        if (wakes) {
            condition.awaitNanos(0);
        }
        return wakes;
    }
}
