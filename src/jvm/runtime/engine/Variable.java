package cardring.engine;

import java.util.Arrays;

/** The recent past of a field, an array element, a library object's state or a monitor. */
final class Variable {
    /** One read or write. */
    static final class Access {
        final Task task;
        final int site;
        final boolean writes;
        /** How many steps of its own the task had taken. */
        final long step;
        /** The write whose value a read saw. */
        Access saw;
        private final int time;

        Access(Task task, int site, boolean writes) {
            this.task = task;
            this.site = site;
            this.writes = writes;
            step = task.activity.steps;
            time = task.clock.of(task);
        }

        boolean happensBefore(Task other) {
            return time <= other.clock.of(task);
        }
    }

    Access write;
    /** Each task's last read, by its index. */
    Access[] reads = {};

    private final VectorClock inherited;
    private VectorClock clock;

    Variable(VectorClock inherited) {
        this.inherited = inherited;
    }

    /** What has been released to it. */
    VectorClock clock() {
        if (clock == null) {
            clock = inherited.copy();
        }
        return clock;
    }

    void passClockTo(VectorClock heir) {
        if (clock != null) {
            heir.join(clock);
        }
    }

    Access lastRead(Task task) {
        return task.index < reads.length ? reads[task.index] : null;
    }

    void add(Access access) {
        int index = access.task.index;
        if (reads.length <= index) {
            reads = Arrays.copyOf(reads, index + 1);
        }
        if (access.writes) {
            write = access;
            reads[index] = null;
        } else {
            access.saw = write;
            reads[index] = access;
        }
    }
}
