package cardring.model;

import cardring.engine.Crash;
import cardring.engine.Scheduler;
import cardring.engine.Task;

/** What the program gets for {@code new Thread} and {@code extends Thread}. */
public class ManagedThread extends Thread {
    final Task task;
    final long id;
    boolean isVirtual;

    private ManagedThread(Scheduler scheduler, Runnable body) {
        super(Crash.GROUP, body, "main");
        task = new Task(scheduler, this, false);
        id = 1;
    }

    /** The task that is to run a program's main method. */
    public static Task main(Scheduler scheduler, Runnable body, ClassLoader loader) {
        ManagedThread main = new ManagedThread(scheduler, body);
        main.setContextClassLoader(loader);
        return main.task;
    }

    public ManagedThread() {
        this(null, null, nextName(), 0);
    }

    public ManagedThread(Runnable body) {
        this(null, body, nextName(), 0);
    }

    public ManagedThread(String name) {
        this(null, null, name, 0);
    }

    public ManagedThread(Runnable body, String name) {
        this(null, body, name, 0);
    }

    public ManagedThread(ThreadGroup group, Runnable body) {
        this(group, body, nextName(), 0);
    }

    public ManagedThread(ThreadGroup group, String name) {
        this(group, null, name, 0);
    }

    public ManagedThread(ThreadGroup group, Runnable body, String name) {
        this(group, body, name, 0);
    }

    public ManagedThread(ThreadGroup group, Runnable body, String name, long stackSize) {
        this(group, body, name, stackSize, true);
    }

    @SuppressWarnings("this-escape")
    public ManagedThread(
            ThreadGroup group, Runnable body, String name, long stackSize, boolean inherits) {
        // It is the carrier that inherits locals, since the program's code runs there.
        super(group != null ? group : Threads.currentThread().getThreadGroup(), body, name, 0,
                false);
        Task parent = Task.current();
        task = new Task(parent.scheduler, this, inherits);
        id = Process.current().nextNumber("id") + 2L;
        setDaemon(parent.thread.isDaemon());
    }

    /** As in the JDK, only threads that are given no name use up a number. */
    static String nextName() {
        return "Thread-" + Process.current().nextNumber("name");
    }

    @Override
    public void start() {
        if (task.state() != State.NEW) {
            throw new IllegalThreadStateException();
        }
        Task.current().scheduler.start(task);
    }

    @Override
    public void interrupt() {
        task.interrupt();
    }

    @Override
    public boolean isInterrupted() {
        return task.isInterrupted();
    }

    @Override
    public State getState() {
        return task.state();
    }

    @Override
    @SuppressWarnings("deprecation")
    public long getId() {
        return id;
    }

    @Override
    public String toString() {
        return "Thread[" + getName() + "," + getPriority() + ",main]";
    }
}
