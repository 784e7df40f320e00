package cardring.model;

import cardring.engine.Ending;
import cardring.engine.Reason;
import cardring.engine.Scheduler;
import cardring.engine.Task;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/** All that a JVM keeps for the one program that it runs. Each run gets its own. */
public final class Process {
    private static volatile Process current;

    final ClassLoader loader;
    final List<Thread> hooks = new ArrayList<>();
    final List<File> deletedOnExit = new ArrayList<>();
    /** Null until the program logs. */
    Logging logging;
    boolean isShuttingDown;

    private final Map<String, Integer> counts = new HashMap<>();
    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();
    private final Properties properties = (Properties) System.getProperties().clone();

    private Process(ClassLoader loader) {
        this.loader = loader;
    }

    /** Begins a run, which lasts until this is closed. */
    public static Process open(Scheduler scheduler, ClassLoader loader) {
        Process process = new Process(loader);
        scheduler.epilogue = process::epilogue;
        current = process;
        return process;
    }

    static Process current() {
        Task.current();
        return current;
    }

    /** Counts from 0, for the names and ids that the JVM would count across runs. */
    int nextNumber(String what) {
        Task.current().scheduler.count();
        return counts.merge(what, 1, Integer::sum) - 1;
    }

    /** Runs the shutdown hooks beside whatever threads are left, and ends the run. */
    Error shutDown() {
        Task me = Task.current();
        if (isShuttingDown) {
            me.awaitUninterruptibly(Reason.JOIN, () -> false);
        }
        isShuttingDown = true;
        hooks.forEach(Thread::start);
        for (Thread hook : hooks) {
            me.awaitUninterruptibly(Reason.JOIN, Threads.task(hook)::hasEnded);
        }
        tidy();
        return me.scheduler.end(Ending.FINISHED);
    }

    private Task epilogue() {
        boolean hasWork = !hooks.isEmpty() || !deletedOnExit.isEmpty() || logging != null;
        if (isShuttingDown || !hasWork) {
            return null;
        }
        ManagedThread last = new ManagedThread(() -> {
            // Finding that threads have ended orders the hooks after them.
            Task.current().scheduler.threads();
            throw shutDown();
        }, "DestroyJavaVM");
        last.setDaemon(false);
        return last.task;
    }

    private void tidy() {
        if (logging != null) {
            logging.close();
        }
        for (int i = deletedOnExit.size() - 1; i >= 0; i--) {
            deletedOnExit.get(i).delete();
        }
    }

    /** Puts back what the program may have changed in the real JVM. */
    public void close() {
        if (logging != null) {
            logging.close();
        }
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        System.setProperties(properties);
        Thread.setDefaultUncaughtExceptionHandler(null);
    }
}
