package cardring.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * Tells a task that busy-waits from one that works.
 *
 * <p>The rewriter marks each loop that carries no local variable from one lap to the next. A task
 * that runs a whole lap of such a loop while nothing in the program changes is back in the very
 * state that it was in, and will stay so until another task, or the clock, does something.
 */
final class Activity {
    /** How many stirs, since the last change, each earn the task a fresh start. */
    private static final int MAX_STIRS = 200;
    private static final int MAX_FRESH = 8;

    /** Whether it has ever changed anything while other tasks were alive. */
    boolean worked;
    /** The round in which it last gave way, having nothing to do. */
    long restingIn = -1;

    /** The loop that it last went round. */
    int loop;

    private long epoch = -1;
    private int laps;
    private int stirs;
    /** Objects that it made just now. No other task can see them, so changing them is no change. */
    private final List<Object> fresh = new ArrayList<>();

    void lap(Progress progress, int site) {
        loop = site;
        catchUp(progress);
        laps++;
        forgetFresh();
    }

    void markNondeterministic(Progress progress) {
        catchUp(progress);
        progress.stirred = true;
        if (++stirs < MAX_STIRS) {
            laps = 0;
        }
    }

    /** The first lap may have begun before the last change, so it takes two. */
    boolean isIdle(Progress progress) {
        return epoch == progress.epoch && laps >= 2;
    }

    void made(Object object) {
        if (fresh.size() == MAX_FRESH) {
            fresh.remove(0);
        }
        fresh.add(object);
    }

    boolean isFresh(Object object) {
        for (int i = 0; i < fresh.size(); i++) {
            if (fresh.get(i) == object) {
                return true;
            }
        }
        return false;
    }

    void forgetFresh() {
        fresh.clear();
    }

    private void catchUp(Progress progress) {
        if (epoch != progress.epoch) {
            epoch = progress.epoch;
            laps = 0;
            stirs = 0;
        }
    }
}
