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
    private static final int LIVELOCK_LAPS = 5_000;

    long steps;
    long now;
    /** Counts changes to variables, collections and files, and threads starting and ending. */
    long epoch;
    /** Counts the times that idle tasks were given another go. */
    long round;
    /** Whether some idle task consults chance or the clock, and so may yet end its loop. */
    boolean isChancy;
    /** The longest that a task has slept, or waited with a short time limit. */
    long longestSleep;

    /** The least and the greatest number written at each site. */
    private final long[][] ranges;
    private long changedAt;
    private long changedInRound;
    private long changedInStep;
    private long advancedAt;
    private long advancedInStep;
    private long lapsSinceAdvance;
    private long livelyInStep = -1;

    Progress(int sites) {
        ranges = new long[sites][];
    }

    /** While a task is paused, steps take no time, so that no pause is longer than it says. */
    void step(boolean isAnyPaused) {
        steps++;
        now += isAnyPaused ? 0 : STEP_NANOS;
    }

    void change() {
        epoch++;
        changedAt = now;
        changedInRound = ++round;
        changedInStep = steps;
        isChancy = false;
    }

    /** The program has got somewhere that it has not been before. */
    void advance() {
        advancedAt = now;
        advancedInStep = steps;
        lapsSinceAdvance = 0;
    }

    /** A count that keeps reaching new values is an advance, as it may be nearing its limit. */
    void wrote(int site, long number) {
        long[] range = ranges[site];
        if (range == null) {
            ranges[site] = new long[] {number, number};
        } else if (number < range[0] || number > range[1]) {
            range[number < range[0] ? 0 : 1] = number;
            advance();
        }
    }

    /** The program printed, or moved data into or out of a collection or an array. */
    void showedLife() {
        livelyInStep = steps;
    }

    /** A task made one more lap of a long loop, with its local variables as they were. */
    void circled() {
        lapsSinceAdvance++;
    }

    void advanceTo(long time) {
        now = Math.max(now, time);
        round++;
    }

    /** How far to move the clock when all are idle. It doubles, so long waits take few rounds. */
    long nextGlance() {
        return now + Math.min(Math.max(MILLISECOND, now - changedAt), MINUTE);
    }

    long quietUntil(long time) {
        return time - changedAt;
    }

    boolean isWorthWaitingFor(long time) {
        return quietUntil(time) <= PATIENCE;
    }

    boolean isSoon(long time) {
        return time - now <= MINUTE;
    }

    boolean hasSpunTooLong() {
        return !isWorthWaitingFor(now)
                && round - changedInRound > (isChancy ? CHANCY_ROUNDS : QUIET_ROUNDS);
    }

    /** Whether it has long gone round without an advance, and with no timer to excuse it. */
    boolean hasCircledTooLong(boolean isTimerPending) {
        return lapsSinceAdvance > LIVELOCK_LAPS && (!isTimerPending || now - advancedAt > MINUTE);
    }

    /** Whether it showed life in the later half of the stretch for which it is being stopped. */
    boolean isLively(Ending ending) {
        long since = ending == Ending.BUSY_WAITING ? changedInStep : advancedInStep;
        return livelyInStep >= (since + steps) / 2;
    }
}
