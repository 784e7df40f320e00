package cardring.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the given delays and no others. */
public final class Script implements Strategy {
    private final Map<Long, Delay> pauses = new HashMap<>();
    private final Map<Long, Delay> wakes = new HashMap<>();

    public Script(List<Delay> delays) {
        for (Delay delay : delays) {
            (delay.steps == Delay.WAKE ? wakes : pauses).put(key(delay.task, delay.site, delay.visit), delay);
        }
    }

    @Override
    public Delay pause(Task me, Point point) {
        return pauses.get(key(me.index, me.site, me.visits[me.site]));
    }

    @Override
    public Delay wake(Task me) {
        return wakes.get(key(me.index, me.site, me.visits[me.site]));
    }

    private static long key(int task, int site, int visit) {
        return (long) task << 48 | (long) site << 32 | visit;
    }
}
