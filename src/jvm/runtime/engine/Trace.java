package cardring.engine;

import java.util.ArrayList;
import java.util.List;

/** Who touched what, in order. It is kept only for a replay, which explains a failure from it. */
final class Trace {
    private static final int MAX_EVENTS = 100_000;
    private static final int MAX_OBJECTS = 4_096;

    private final boolean wanted;
    private final Identities objects = new Identities();
    final List<Json> events = new ArrayList<>();

    Trace(boolean wanted) {
        this.wanted = wanted;
    }

    void add(Task me, Object target, boolean writes) {
        if (wanted && events.size() < MAX_EVENTS && objects.size() < MAX_OBJECTS
                && me.scheduler.report.tasks.size() > 1) {
            events.add(new Json().put("thread", me.index).put("site", me.site)
                    .put("object", target == null ? null : (Object) objects.number(target))
                    .put("writes", writes));
        }
    }
}
