package cardring.engine;

import java.util.function.LongSupplier;

/**
 * How long the run has spent waiting, to which the harness holds a test's time limit. Steps are
 * left out, as a real machine takes far less time over one than the virtual clock does.
 */
public final class Stopwatch implements LongSupplier {
    @Override
    public long getAsLong() {
        Progress progress = Task.current().scheduler.progress;
        return progress.now - progress.steps * Progress.STEP_NANOS;
    }
}
