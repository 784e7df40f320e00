package cardring.engine;

import cardring.engine.Variable.Access;
import java.util.List;

/** Two accesses by two tasks, one a write, that nothing orders. */
final class Race {
    /** What the run showed to come of it, the worst last. */
    enum Harm {
        NONE,
        /** Both tasks stood before their calls on a collection at the same moment. */
        OVERLAP,
        /** A loop went round until the read saw the write. */
        AWAITED,
        /** The second write was computed from a value that the first had replaced. */
        LOST_UPDATE,
    }

    /** The simple name of the library object's class, or null for a field or an element. */
    private final String object;
    private Access first;
    private Access second;
    private Harm harm = Harm.NONE;
    private int lines;

    Race(String object, Access first, Access second) {
        this.object = object;
        this.first = first;
        this.second = second;
    }

    /** Keeps the accesses that show the worst harm. */
    void shows(Harm shown, Access earlier, Access later) {
        if (shown.compareTo(harm) > 0) {
            harm = shown;
            first = earlier;
            second = later;
            lines = later.task.scheduler.report.output.lines.size();
        }
    }

    Json toJson() {
        return new Json().put("object", object).put("harm", harm).put("lines", lines)
                .put("accesses", List.of(toJson(first), toJson(second)));
    }

    private static Json toJson(Access access) {
        return new Json().put("thread", access.task.index).put("site", access.site)
                .put("writes", access.writes);
    }
}
