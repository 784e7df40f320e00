package cardring.engine;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Writes every event of a run, in the form that `schedule/log.rs` reads. Op is made from that. */
public final class History {
    /** The event changes what it acts on. */
    static final int CHANGES = 1;
    /** Its value is the number of an object. */
    static final int REFERS = 2;
    /** It is the first since its thread passed a point at which it could have been held up. */
    static final int VISITS = 4;
    /** It is the first of a step of the exact phase. */
    static final int BEGINS = 8;
    /** It is a block that ends a step whether or not its variable is free. */
    static final int GUARDS = 16;
    /** Its value is the very number that is written, and no digest. */
    static final int IS_NUMBER = 32;

    private static final int LONGEST_RECORD = 32;

    /** The simple names of the library's classes whose objects are variables. */
    final List<String> kinds = new ArrayList<>();
    /** Until main starts a thread, all that it does happens before everything else. */
    boolean hasCompany;
    int events;
    /** Null outside the exact phase. */
    Guide guide;

    private final OutputStream out;
    private final byte[] buffer = new byte[1 << 15];
    private int filled;
    private int variables;
    private boolean isBlurred;
    private IOException failure;
    /** The flags that the next event is to carry, and the task and site that they are for. */
    private int marks;
    private Task marked;
    private int markedSite;

    public History(OutputStream out) {
        this.out = out;
    }

    void add(Task me, Op op, int value) {
        add(me, op, null, value, 0);
    }

    void add(Task me, Op op, Variable variable, int value, int flags) {
        add(me, op.ordinal(), variable, value, flags);
        if (guide != null) {
            guide.follow(me, op, variable, (flags & CHANGES) != 0);
        }
    }

    void blocks(Task me, Task.Wait wait) {
        Reason recorded = wait.reason.isSleep() ? Reason.SLEEP : wait.reason;
        add(me, Op.BLOCK_MONITOR.ordinal() + recorded.ordinal(), wait.lock,
                Progress.millis(wait.nanos), wait.isGuard ? GUARDS : 0);
    }

    boolean isExact() {
        return guide != null;
    }

    /** The task looks at some state that no other event shows. */
    void depend(Task me, Variable state) {
        if (isExact()) {
            add(me, Op.DEPEND, state, 0, 0);
        }
    }

    /** The task may change such state. */
    void affect(Task me, Variable state) {
        if (isExact()) {
            add(me, Op.AFFECT, state, 0, 0);
        }
    }

    /** What the task does next depends on something that the history cannot show. */
    void blur(Task me) {
        if (isExact() && !isBlurred) {
            isBlurred = true;
            add(me, Op.BLUR, 0);
        }
    }

    void cut(Task me) {
        add(me, Op.CUT, 0);
        guide = null;
    }

    /** Whatever was released to the variable happens before what the task does next. */
    void acquire(Task me, Variable variable) {
        if (isExact() || variable.number > 0 && variable.seenBy != me) {
            variable.seenBy = me;
            add(me, Op.ACQUIRE, variable, 0, 0);
        }
    }

    void release(Task me, Variable variable) {
        if (hasCompany) {
            add(me, Op.RELEASE, variable, 0, 0);
        }
    }

    void mark(Task me, int flag) {
        if (marked != me || (marks & flag) != 0) {
            settleMarks();
        }
        marks |= flag;
        marked = me;
        markedSite = me.site;
    }

    /** Throws if any of the history could not be written. */
    public void close() throws IOException {
        settleMarks();
        flush();
        out.close();
        if (failure != null) {
            throw failure;
        }
    }

    private void add(Task me, int code, Variable variable, int value, int flags) {
        if (marked != me || markedSite != me.site) {
            settleMarks();
        }
        if (variable != null) {
            declare(variable);
            variable.seenBy = variable.seenBy == me ? me : null;
        }
        int number = variable == null ? 0 : variable.number;
        record(code, flags | marks, me.index, me.site, number, value);
        marks = 0;
        events++;
    }

    private void settleMarks() {
        if (marks != 0) {
            record(Op.STEP.ordinal(), marks, marked.index, markedSite, 0, 0);
            marks = 0;
            events++;
        }
    }

    private void declare(Variable variable) {
        if (variable.number == 0) {
            variable.number = ++variables;
            if (variable.kind != null && !kinds.contains(variable.kind)) {
                kinds.add(variable.kind);
            }
            int kind = variable.kind == null ? 0 : kinds.indexOf(variable.kind) + 1;
            record(Op.DECLARE.ordinal(), 0, kind, variable.object, variable.from, variable.to);
        }
    }

    private void record(int code, int flags, int first, int second, int third, int fourth) {
        if (filled > buffer.length - LONGEST_RECORD) {
            flush();
        }
        buffer[filled++] = (byte) code;
        buffer[filled++] = (byte) flags;
        number(first);
        number(second);
        number(third);
        number(fourth);
    }

    /** LEB128: seven bits to a byte, the lowest first. */
    private void number(int number) {
        int rest = number;
        for (; (rest & ~0x7f) != 0; rest >>>= 7) {
            buffer[filled++] = (byte) (rest | 0x80);
        }
        buffer[filled++] = (byte) rest;
    }

    private void flush() {
        try {
            out.write(buffer, 0, filled);
        } catch (IOException problem) {
            failure = problem;
        }
        filled = 0;
    }
}
