package cardring.engine;

/** A strategy that draws its delays from the seed. All of them end waits in the same way. */
abstract class RandomStrategy implements Strategy {
    private static final int MAX_WAKES_A_SITE = 32;

    final Rng rng;
    private final boolean spuriousWakeUps;

    RandomStrategy(long seed, boolean spuriousWakeUps) {
        this.rng = new Rng(~seed);
        this.spuriousWakeUps = spuriousWakeUps;
    }

    @Override
    public Delay wake(Task me) {
        boolean wakes = spuriousWakeUps && me.visits[me.site] < MAX_WAKES_A_SITE && rng.oneIn(2);
        return wakes ? Delay.here(me, Delay.Kind.SPURIOUS_WAKE_UP, 0, 0) : null;
    }

    /** Later notifications go in order, so that no waiter is passed over for ever. */
    @Override
    public Delay passOver(Task me, int waiters) {
        int passed = me.visits[me.site] < MAX_WAKES_A_SITE ? rng.below(waiters) : 0;
        return passed > 0 ? Delay.here(me, Delay.Kind.PASS_OVER, passed, 0) : null;
    }
}
