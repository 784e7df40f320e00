package cardring.model;

import cardring.engine.Task;
import java.util.concurrent.locks.Condition;

/** Stands in for Condition.await, which may return unasked, although the JDK's never does. */
public final class Conditions {
    private Conditions() {}

    public static void await(Condition condition) throws InterruptedException {
        if (Task.current().wakesSpuriously()) {
            condition.awaitNanos(0);
        } else {
            condition.await();
        }
    }
}
