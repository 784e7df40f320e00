package cardring.engine;

/** The virtual clock, and how long it is since the program last did anything. */
final class Progress {
    static final long MILLISECOND = 1_000_000;
    static final long SECOND = 1_000 * MILLISECOND;
    static final long STEP_NANOS = 1_000;

    private static final long MINUTE = 60 * SECOND;
    /** A program that lets this much time pass without a change is not just slow. */
    private static final long PATIENCE = 10 * MINUTE;
    private static final int QUIET_ROUNDS = 50;
    /** Loops that consult chance get longer to come out right. */
    private static final int CHANCY_ROUNDS = 1_000;

    long steps;
    long now;
    /** Counts changes that could steer a task, and threads starting and ending. */
    long epoch;
    /** Counts the times that idle tasks were given another go. */
    long round;
    /** Whether some idle task consults chance or the clock, and so may yet end its loop. */
    boolean isChancy;
    /** The longest that a task has slept, or waited with a short time limit. */
    long longestSleep;

    private long changedAt;
    private long changedInRound;

    /** While a task is paused, steps take no time, so that no pause is longer than it says. */
    void step(boolean isAnyPaused) {
        steps++;
        now += isAnyPaused ? 0 : STEP_NANOS;
    }

    void change() {
        epoch++;
        round++;
        isChancy = false;
        stir();
    }

    /** A task has got somewhere, though in no way that another could notice. */
    void stir() {
        changedAt = now;
        changedInRound = round;
    }

    void advanceTo(long time) {
        now = Math.max(now, time);
        round++;
    }

    /** How far to move the clock when all are idle. It doubles, so long waits take few rounds. */
    long nextGlance() {
        return now + Math.min(Math.max(MILLISECOND, now - changedAt), MINUTE);
    }

    boolean isWorthWaitingFor(long time) {
        return time - changedAt <= PATIENCE;
    }

    boolean hasSpunTooLong() {
        return !isWorthWaitingFor(now)
                && round - changedInRound > (isChancy ? CHANCY_ROUNDS : QUIET_ROUNDS);
    }

    /**
     * As the history has times: the greatest number without a sign stands for all longer ones. It
     * rounds, since a call has used a little of its limit by the time that it waits.
     */
    static int millis(long nanos) {
        return (int) Math.min(Math.round(Math.max(nanos, 0.0) / MILLISECOND), 0xffff_ffffL);
    }
}
