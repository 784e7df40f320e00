package cardring.engine;

/**
 * Makes random pauses, in one of several ways, since each finds races that the others miss.
 *
 * <p>This is delay-bounded scheduling (Emmi, Qadeer and Rakamaric, 2011), with the delays drawn at
 * random and aimed at the places where student programs go wrong.
 */
public final class Explorer extends RandomStrategy {
    /** Beyond this many, pauses cost time and find nothing new. */
    private static final int MAX_PAUSES = 300;
    private static final int BRIEF_MILLIS = 1;
    private static final int AFTER_WRITE_STEPS = 4_096;

    public enum Style {
        /** Where any thread first reaches a place. Winning code runs once, so this lands in it. */
        FIRST_VISIT,
        /** Before locks and waits, between a check and the act that relies on it. */
        SYNC,
        /** At a few chosen places, every time, so that threads pile up there side by side. */
        GATHER,
        /** Briefly and anywhere, as a real processor would. */
        JITTER,
        /** Each thread just after it first makes a write, so that others see the job half done. */
        AFTER_WRITE,
        /** The same, but only once it holds no lock, for jobs done under two locks in turn. */
        AFTER_UNLOCK,
    }

    private final Style style;
    private final long seed;
    private final boolean[] reached;
    private final int odds;
    private final Delay.Kind longKind;
    private final int longMillis;
    private int pauses;

    /**
     * @param stallMillis how long other threads may sleep while one is held up
     * @param outlastsSleeps whether it may be held up for longer than that
     */
    public Explorer(Style style, long seed, int sites, boolean spuriousWakeUps, int stallMillis,
            boolean outlastsSleeps) {
        super(seed, spuriousWakeUps);
        this.style = style;
        this.seed = seed;
        this.reached = new boolean[sites];
        this.odds = rng.scale(2, 4);
        this.longKind = outlastsSleeps ? Delay.Kind.LONG_PAUSE : Delay.Kind.PAUSE;
        this.longMillis = Math.max(stallMillis, BRIEF_MILLIS);
    }

    @Override
    public Delay pause(Task me, Point point) {
        boolean first = !reached[me.site];
        reached[me.site] = true;
        if (pauses >= MAX_PAUSES || !wantsPause(me, point, first)) {
            return null;
        }
        pauses++;
        if (style == Style.JITTER) {
            return Delay.here(me, Delay.Kind.PAUSE, rng.scale(0, 7), BRIEF_MILLIS);
        }
        if (style == Style.AFTER_WRITE || style == Style.AFTER_UNLOCK) {
            return Delay.here(me, longKind, AFTER_WRITE_STEPS, longMillis);
        }
        return Delay.here(me, longKind, rng.scale(style == Style.SYNC ? 6 : 10, 12), longMillis);
    }

    private boolean wantsPause(Task me, Point point, boolean first) {
        switch (style) {
            case FIRST_VISIT:
                return first && rng.oneIn(3);
            case SYNC:
                return point == Point.SYNC && rng.oneIn(odds / 2);
            case GATHER:
                return Math.floorMod(Rng.mix(seed + me.site), point == Point.SYNC ? 4 : 12) == 0
                        && rng.below(me.visits[me.site]) < 8;
            case AFTER_WRITE:
            case AFTER_UNLOCK:
                int written = me.firstWrite;
                if (written == 0 || style == Style.AFTER_UNLOCK && !me.held.isEmpty()) {
                    return false;
                }
                me.firstWrite = 0;
                return Math.floorMod(Rng.mix(seed + written), 8) != 0;
            default:
                return rng.oneIn(first ? 4 : 2 * odds);
        }
    }
}
