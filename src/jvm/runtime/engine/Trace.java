package cardring.engine;

import java.util.ArrayList;
import java.util.List;

/** Who touched what, in order. It is kept only for a run whose failure is to be explained. */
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
        add(me, me.site, target, writes);
    }

    /** What main does to its new objects matters only as it sets the program up. */
    void addFresh(Task me, int site, Object target, boolean writes) {
        if (me.scheduler.report.tasks.size() == 1) {
            add(me, site, target, writes);
        }
    }

    private void add(Task me, int site, Object target, boolean writes) {
        if (wanted && events.size() < MAX_EVENTS && objects.size() < MAX_OBJECTS) {
            events.add(new Json().put("thread", me.index).put("site", site)
                    .put("object", target == null ? null : (Object) objects.number(target))
                    .put("writes", writes));
        }
    }
}
