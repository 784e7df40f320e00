package cardring.engine;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** Makes the given delays, each at most once, and no others. */
public final class Script implements Strategy {
    private final Map<Long, Queue<Delay>> pauses = new HashMap<>();
    private final Map<Long, Queue<Delay>> wakes = new HashMap<>();

    public Script(List<Delay> delays) {
        for (Delay delay : delays) {
            boolean isWake =
                    delay.kind == Delay.Kind.SPURIOUS_WAKE_UP || delay.kind == Delay.Kind.PASS_OVER;
            long key = key(delay.task, delay.site, delay.visit);
            (isWake ? wakes : pauses).computeIfAbsent(key, it -> new ArrayDeque<>()).add(delay);
        }
    }

    @Override
    public Delay pause(Task me) {
        return take(pauses, me);
    }

    @Override
    public Delay wake(Task me) {
        return take(wakes, me);
    }

    @Override
    public Delay passOver(Task me, int waiters) {
        return take(wakes, me);
    }

    private static Delay take(Map<Long, Queue<Delay>> delays, Task me) {
        Queue<Delay> here =
                delays.isEmpty() ? null : delays.get(key(me.index, me.site, me.visits[me.site]));
        return here == null ? null : here.poll();
    }

    private static long key(int task, int site, int visit) {
        return (long) task << 48 | (long) site << 32 | visit;
    }
}
