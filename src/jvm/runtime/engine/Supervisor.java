package cardring.engine;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Sees a run through from outside it, and clears up afterwards.
 *
 * <p>This is the only place that looks at the real clock, and all it can conclude from it is that
 * the run is unsupported.
 */
public final class Supervisor {
    private static final long GLANCE_MILLIS = 250;
    /** Glances in a row that find the chosen task blocked for real, on something not modelled. */
    private static final int MAX_BLOCKED = 12;
    /** Glances in a row that find no step taken, whatever the task is doing. */
    private static final int MAX_STILL = 120;
    private static final long UNWIND_MILLIS = 250;

    private Supervisor() {}

    /** Runs the program, whose main thread is given, to its end. */
    public static Report run(Task main) throws InterruptedException {
        Scheduler scheduler = main.scheduler;
        scheduler.start(main);
        long steps = -1;
        int still = 0;
        int blocked = 0;
        while (!scheduler.report.published.await(GLANCE_MILLIS, TimeUnit.MILLISECONDS)) {
            boolean moved = steps != scheduler.progress.steps;
            steps = scheduler.progress.steps;
            still = moved ? 0 : still + 1;
            blocked = moved || scheduler.running().carrier.getState() == Thread.State.RUNNABLE ? 0 : blocked + 1;
            if (blocked > MAX_BLOCKED || still > MAX_STILL) {
                scheduler.unsupported("it blocks inside library code");
            }
        }
        for (Task task : scheduler.report.tasks) {
            LockSupport.unpark(task.carrier);
            task.carrier.join(UNWIND_MILLIS);
        }
        return scheduler.report;
    }
}
