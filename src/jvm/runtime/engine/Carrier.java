package cardring.engine;

import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The real thread under a task. It is parked whenever the task is not the one chosen. */
final class Carrier extends Thread {
    /** A program that swallows this many aborts is in a loop that catches everything. */
    private static final int MAX_ABORTS = 64;

    /** Library code that may hold a real lock while it calls the program. */
    private static final List<String> LOCKING = List.of(
            "java.io.", "java.util.concurrent.", "java.util.logging.", "java.util.Vector",
            "java.util.Collections$Synchronized", "java.util.Hashtable", "java.lang.StringBuffer",
            "java.lang.Throwable");

    /** Unwinds the tasks that are left when a run ends. */
    static final class Abort extends Error {
        private static final long serialVersionUID = 1L;

        Abort() {
            super("the run is over", null, false, false);
        }
    }

    final Task task;
    private volatile boolean chosen;
    private volatile boolean isAwaitingTurn = true;
    private volatile int aborts;

    Carrier(Task task) {
        super("carrier");
        this.task = task;
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            awaitTurn();
            task.scheduler.live(task);
        } catch (Abort over) {
            // Its run has been reported already.
        }
    }

    /** Library code that interrupts the real thread means the program's. */
    @Override
    public void interrupt() {
        task.interrupt();
    }

    void giveTurn() {
        chosen = true;
        if (getState() == State.NEW) {
            start();
        } else {
            LockSupport.unpark(this);
        }
    }

    void awaitTurn() {
        isAwaitingTurn = true;
        while (!chosen && !task.scheduler.isOver()) {
            LockSupport.park();
        }
        isAwaitingTurn = false;
        if (!chosen) {
            throw abort();
        }
        chosen = false;
    }

    /** Whether it waits for real, on something that is not modelled. */
    boolean isBlocked() {
        return !isAwaitingTurn && getState() != State.RUNNABLE;
    }

    boolean isAbandoned() {
        return aborts > MAX_ABORTS;
    }

    Abort abort() {
        aborts++;
        while (isAbandoned()) {
            LockSupport.park();
        }
        return new Abort();
    }

    /** Whether the caller is inside a class initialiser, or a callback under a real lock. */
    static boolean mayHoldRealLock() {
        return StackWalker.getInstance().walk(frames -> frames.anyMatch(frame ->
                isInitialiser(frame.getMethodName()) || isLocking(frame.getClassName())));
    }

    private static boolean isInitialiser(String method) {
        return method.equals("<clinit>") || method.equals(Statics.INITIALISER);
    }

    private static boolean isLocking(String name) {
        return name.startsWith("java.") && LOCKING.stream().anyMatch(name::startsWith);
    }
}
