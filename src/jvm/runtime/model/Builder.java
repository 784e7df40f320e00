package cardring.model;

import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;

/** Replaces Thread.Builder. A virtual thread differs from a daemon only in what it costs. */
public interface Builder {
    Builder name(String name);

    Builder name(String prefix, long start);

    Builder inheritInheritableThreadLocals(boolean inherits);

    Builder uncaughtExceptionHandler(UncaughtExceptionHandler handler);

    Thread unstarted(Runnable body);

    Thread start(Runnable body);

    ThreadFactory factory();

    interface OfVirtual extends Builder {
        @Override
        OfVirtual name(String name);

        @Override
        OfVirtual name(String prefix, long start);

        @Override
        OfVirtual inheritInheritableThreadLocals(boolean inherits);

        @Override
        OfVirtual uncaughtExceptionHandler(UncaughtExceptionHandler handler);
    }

    interface OfPlatform extends Builder {
        @Override
        OfPlatform name(String name);

        @Override
        OfPlatform name(String prefix, long start);

        @Override
        OfPlatform inheritInheritableThreadLocals(boolean inherits);

        @Override
        OfPlatform uncaughtExceptionHandler(UncaughtExceptionHandler handler);

        OfPlatform group(ThreadGroup group);

        OfPlatform daemon(boolean isDaemon);

        default OfPlatform daemon() {
            return daemon(true);
        }

        OfPlatform priority(int priority);

        OfPlatform stackSize(long bytes);
    }

    /** Builds both kinds. */
    final class Settings implements OfVirtual, OfPlatform, Cloneable {
        private final boolean isVirtual;
        private String name;
        /** The number that follows the next name, or -1 for none. */
        private long count = -1;
        private boolean inherits = true;
        private UncaughtExceptionHandler handler;
        private ThreadGroup group;
        private Boolean isDaemon;
        private Integer priority;

        Settings(boolean isVirtual) {
            this.isVirtual = isVirtual;
            name = isVirtual ? "" : null;
            isDaemon = isVirtual ? true : null;
        }

        @Override
        public Settings name(String whole) {
            name = Objects.requireNonNull(whole);
            count = -1;
            return this;
        }

        @Override
        public Settings name(String prefix, long start) {
            name(prefix).count = start;
            return this;
        }

        @Override
        public Settings inheritInheritableThreadLocals(boolean wanted) {
            inherits = wanted;
            return this;
        }

        @Override
        public Settings uncaughtExceptionHandler(UncaughtExceptionHandler wanted) {
            handler = wanted;
            return this;
        }

        @Override
        public Settings group(ThreadGroup wanted) {
            group = wanted;
            return this;
        }

        @Override
        public Settings daemon(boolean wanted) {
            isDaemon = wanted;
            return this;
        }

        @Override
        public Settings priority(int wanted) {
            priority = wanted;
            return this;
        }

        @Override
        public Settings stackSize(long bytes) {
            return this;
        }

        @Override
        public Thread unstarted(Runnable body) {
            String next =
                    name == null ? ManagedThread.nextName() : count < 0 ? name : name + count++;
            ManagedThread thread =
                    new ManagedThread(group, Objects.requireNonNull(body), next, 0, inherits);
            thread.isVirtual = isVirtual;
            thread.setUncaughtExceptionHandler(handler);
            thread.setDaemon(isDaemon == null ? thread.isDaemon() : isDaemon);
            thread.setPriority(priority == null ? thread.getPriority() : priority);
            return thread;
        }

        @Override
        public Thread start(Runnable body) {
            Thread thread = unstarted(body);
            thread.start();
            return thread;
        }

        @Override
        public ThreadFactory factory() {
            try {
                return ((Settings) clone())::unstarted;
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }
}
