package cardring.engine;

/** A delay in force: the task stays put until some step or some time, whichever is first. */
final class Pause {
    /** How many of the program's longest sleeps a long pause lasts for. */
    private static final int SLEEPS = 16;

    final long untilStep;
    /** The time until which a busy machine might hold the task up. */
    final long plausibleUntil;

    private final long since;
    private final boolean isLong;

    Pause(Delay delay, Progress progress) {
        since = progress.now;
        untilStep = progress.steps + delay.amount;
        plausibleUntil = since + delay.millis * Progress.MILLISECOND;
        isLong = delay.kind == Delay.Kind.LONG_PAUSE;
    }

    long untilTime(Progress progress) {
        return Math.max(plausibleUntil, isLong ? since + SLEEPS * progress.longestSleep : 0);
    }
}
