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
            boolean isWake =
                    delay.kind == Delay.Kind.SPURIOUS_WAKE_UP || delay.kind == Delay.Kind.PASS_OVER;
            (isWake ? wakes : pauses).put(key(delay.task, delay.site, delay.visit), delay);
        }
    }

    @Override
    public Delay pause(Task me, Point point) {
        return pauses.isEmpty() ? null : pauses.get(key(me));
    }

    @Override
    public Delay wake(Task me) {
        return wakes.get(key(me));
    }

    @Override
    public Delay passOver(Task me, int waiters) {
        return wakes.get(key(me));
    }

    private static long key(Task me) {
        return key(me.index, me.site, me.visits[me.site]);
    }

    private static long key(int task, int site, int visit) {
        return (long) task << 48 | (long) site << 32 | visit;
    }
}
