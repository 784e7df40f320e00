package cardring.engine;

import java.util.concurrent.TimeUnit;

/**
 * Sees a run through from outside it, and clears up afterwards.
 *
 * <p>The real clock only says when to look. What is looked for is a carrier that is blocked inside
 * library code, and one that the machine is slow to run never seems so.
 */
public final class Supervisor {
    private static final long GLANCE_MILLIS = 250;
    /** The JVM has brief waits of its own, so it takes this many glances in a row. */
    private static final int MAX_BLOCKED = 12;

    private Supervisor() {}

    /** Runs the program, whose main thread is given, to its end. */
    public static Report run(Task main) throws InterruptedException {
        Scheduler scheduler = main.scheduler;
        scheduler.start(main);
        long steps = -1;
        int blocked = 0;
        while (!scheduler.report.published.await(GLANCE_MILLIS, TimeUnit.MILLISECONDS)) {
            boolean moved = steps != scheduler.progress.steps;
            steps = scheduler.progress.steps;
            blocked = !moved && scheduler.running().carrier.isBlocked() ? blocked + 1 : 0;
            if (blocked > MAX_BLOCKED) {
                scheduler.unsupported("it blocks inside library code");
            }
        }
        return scheduler.report;
    }

    /** Frees the carriers of a run that is over. False if any of them will never be free. */
    public static boolean unwind(Report report) throws InterruptedException {
        for (Task task : report.tasks) {
            task.carrier.dismiss();
        }
        for (Task task : report.tasks) {
            for (int blocked = 0; !task.carrier.hasLeftWithin(GLANCE_MILLIS); ) {
                blocked = task.carrier.isBlocked() ? blocked + 1 : 0;
                if (task.carrier.isAbandoned() || blocked > MAX_BLOCKED) {
                    return false;
                }
            }
        }
        return true;
    }
}
