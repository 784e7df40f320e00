package cardring.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the given nudges and no others. */
public final class Script implements Strategy {
    private final Map<Long, Nudge> pauses = new HashMap<>();
    private final Map<Long, Nudge> wakes = new HashMap<>();

    public Script(List<Nudge> nudges) {
        for (Nudge nudge : nudges) {
            (nudge.steps == Nudge.WAKE ? wakes : pauses).put(key(nudge.strand, nudge.site, nudge.visit), nudge);
        }
    }

    @Override
    public Nudge pause(Strand me, Point point) {
        return pauses.get(key(me.index, me.site, me.visits[me.site]));
    }

    @Override
    public Nudge wake(Strand me) {
        return wakes.get(key(me.index, me.site, me.visits[me.site]));
    }

    private static long key(int strand, int site, int visit) {
        return (long) strand << 48 | (long) site << 32 | visit;
    }
}
