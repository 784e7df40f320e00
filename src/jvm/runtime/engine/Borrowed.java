package cardring.engine;

/**
 * The hooks in the copies of the JDK's locks, queues and pools. No other task is let in at them, so
 * a call runs undisturbed until it parks. They only put into the history what orders what.
 */
public final class Borrowed {
    private Borrowed() {}

    /** Reads a volatile field. */
    public static void acquire(Object owner) {
        Task me = Task.current();
        Shadows shadows = me.scheduler.shadows;
        Shadow shadow = me.history.isExact() ? shadows.of(owner) : shadows.known(owner);
        if (shadow != null) {
            me.history.acquire(me, shadow.state());
        }
    }

    /** Writes one. */
    public static void release(Object owner) {
        Task me = Task.current();
        me.activity.forgetFresh();
        if (me.history.hasCompany) {
            Shadow shadow = me.scheduler.shadows.of(owner);
            shadow.isKept = true;
            me.history.release(me, shadow.state());
        }
    }

    /** Uses an atomic, a VarHandle or Unsafe in a way that may do both. */
    public static void exchange(Object owner) {
        acquire(owner);
        release(owner);
    }

    /** Is about to run a fork-join task. Here alone others are let in, as when a thread begins. */
    public static void begin(Object task) {
        Task me = Task.current();
        int site = me.site;
        me.scheduler.point(me, 0);
        me.site = site;
        acquire(task);
    }

    /** Stores the exception that ended its task. The future is null unless it says when asked. */
    public static void kept(Object future, Object thrown) {
        Task me = Task.current();
        me.scheduler.report.kept(me, future, (Throwable) thrown);
    }

    /** Gives a future's result or exception out. */
    public static void asked(Object future) {
        Task.current().scheduler.report.unasked.replaceAll(it -> it == future ? null : it);
    }

    public static void enter(Object monitor) {
        Task me = Task.current();
        me.scheduler.locks.acquire(me, monitor);
    }

    public static void enterMethod(Object monitor) {
        enter(monitor);
        Task.calling().methodMonitors.add(monitor);
    }
}
