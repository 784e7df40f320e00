package cardring.engine;

/**
 * The hooks in the copies of the JDK's locks, queues and pools. No other task is let in at them, so
 * a call runs undisturbed until it parks. They show the race detector what orders what.
 */
public final class Borrowed {
    private Borrowed() {}

    /** Reads a volatile field. */
    public static void acquire(Object owner) {
        Task me = Task.current();
        me.scheduler.races.acquire(me, owner, Races.STATE);
    }

    /** Writes one. */
    public static void release(Object owner) {
        Task me = Task.current();
        me.scheduler.races.release(me, owner, Races.STATE);
    }

    /** Uses an atomic, a VarHandle or Unsafe, which may do both. */
    public static void exchange(Object owner) {
        acquire(owner);
        release(owner);
    }

    /** Stores in a Future the exception that ended its task. */
    public static void kept(Object thrown) {
        Task me = Task.current();
        me.scheduler.report.kept(me, (Throwable) thrown);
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
