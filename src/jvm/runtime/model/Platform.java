package cardring.model;

import cardring.engine.Ending;
import cardring.engine.Task;
import java.util.UUID;

/** Stands in for what would end the JVM, or would differ from one machine to the next. */
public final class Platform {
    private static final long HEAP_BYTES = 256 << 20;

    private Platform() {}

    public static void exit(int status) {
        Task.current().scheduler.exiting(status);
        throw Process.current().shutDown();
    }

    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    public static void halt(Runtime runtime, int status) {
        Task.current().scheduler.exiting(status);
        throw Task.current().scheduler.end(Ending.FINISHED);
    }

    public static void addShutdownHook(Runtime runtime, Thread hook) {
        if (Threads.isAlive(hook) || stillRunning().hooks.contains(hook)) {
            throw new IllegalArgumentException("Hook previously registered");
        }
        Process.current().hooks.add(hook);
        Threads.task(hook).comesAfterCaller();
    }

    public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
        return stillRunning().hooks.remove(hook);
    }

    public static long maxMemory(Runtime runtime) {
        return HEAP_BYTES;
    }

    public static long totalMemory(Runtime runtime) {
        return HEAP_BYTES;
    }

    public static long freeMemory(Runtime runtime) {
        return HEAP_BYTES / 2;
    }

    public static Console console() {
        return new Console();
    }

    public static UUID randomUUID() {
        SeededRandom random = new SeededRandom();
        return new UUID(random.nextLong(), random.nextLong());
    }

    /** Programs order their locks by this, so it tells objects apart as the JVM's does not. */
    public static int identityHashCode(Object object) {
        return object == null ? 0 : Task.current().scheduler.shadows.hash(object);
    }

    public static int hashCode(Object object) {
        int hash = object.hashCode();
        return hash == 1 && hasIdentityHash(object.getClass()) ? identityHashCode(object) : hash;
    }

    /** Stands in for the methods of Objects that take hashes. */
    public static final class OfObjects {
        private OfObjects() {}

        public static int hashCode(Object object) {
            return object == null ? 0 : Platform.hashCode(object);
        }

        public static int hash(Object[] objects) {
            int hash = objects == null ? 0 : 1;
            for (int i = 0; objects != null && i < objects.length; i++) {
                hash = 31 * hash + hashCode(objects[i]);
            }
            return hash;
        }
    }

    private static Process stillRunning() {
        if (Process.current().isShuttingDown) {
            throw new IllegalStateException("Shutdown in progress");
        }
        return Process.current();
    }

    private static boolean hasIdentityHash(Class<?> type) {
        try {
            Class<?> declarer = type.getMethod("hashCode").getDeclaringClass();
            return declarer == Object.class || declarer == Enum.class;
        } catch (NoSuchMethodException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
