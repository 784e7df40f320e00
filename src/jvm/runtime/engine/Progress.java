package cardring.engine;

/** The virtual clock, and how long it is since the program last did anything. */
final class Progress {
    private static final long MILLISECOND = 1_000_000;
    private static final long MINUTE = 60_000 * MILLISECOND;
    private static final long STEP_NANOS = 1_000;
    /** A program that lets this much time pass without a change is not just slow. */
    private static final long PATIENCE = 10 * MINUTE;
    private static final int QUIET_ROUNDS = 50;
    /** Loops that roll rng get longer to come out right. */
    private static final int STIRRED_ROUNDS = 1_000;
    private static final int FRUITLESS_LAPS = 5_000;

    long steps;
    long now;
    /** Counts changes: writes to variables, collections and files, and threads starting and ending. */
    long epoch;
    /** Counts the times that busy-waiting tasks were given another go. */
    long round;
    boolean stirred;

    private long changedAt;
    private long changedInRound;
    private long outputAt;
    private long lapsSinceOutput;

    /** While a task is paused, steps take no time, so that no pause is longer than it says. */
    void step(boolean isAnyPaused) {
        steps++;
        now += isAnyPaused ? 0 : STEP_NANOS;
    }

    void change() {
        epoch++;
        changedAt = now;
        changedInRound = ++round;
        stirred = false;
    }

    void output() {
        outputAt = now;
        lapsSinceOutput = 0;
    }

    void lap() {
        lapsSinceOutput++;
    }

    void advanceTo(long time) {
        now = Math.max(now, time);
        round++;
    }

    /** How far to move the clock when all are idle: it doubles, so that long waits take few rounds. */
    long nextGlance() {
        return now + Math.min(Math.max(MILLISECOND, now - changedAt), MINUTE);
    }

    boolean isWorthWaitingFor(long time) {
        return time - changedAt <= PATIENCE;
    }

    boolean isLivelocked() {
        return !isWorthWaitingFor(now) && round - changedInRound > (stirred ? STIRRED_ROUNDS : QUIET_ROUNDS);
    }

    /** For a run that used up its budget: whether it only went round and round, with no timer to excuse it. */
    boolean isFruitless(boolean timerPending) {
        return lapsSinceOutput > FRUITLESS_LAPS && (!timerPending || now - outputAt > MINUTE);
    }
}
