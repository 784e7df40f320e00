import java.lang.invoke.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Ways of keeping threads apart. */
final class Locks {
    interface Mutex {
        void lock(int me) throws Exception;

        void unlock(int me) throws Exception;
    }

    static int count;

    static boolean test(String name) throws Exception {
        switch (name) {
            case "peterson": return guard(2, new Peterson());
            case "dekker": return guard(2, new Dekker());
            case "filter": return guard(3, new Filter());
            case "bakery": return guard(3, new Bakery());
            case "lamport-fast": return guard(2, new Fast());
            case "test-and-set": return guard(3, new TestAndSet());
            case "ticket": return guard(3, new Ticket());
            case "clh": return guard(3, new Clh());
            case "mcs": return guard(3, new Mcs());
            case "var-handle": return guard(2, new Handled());
            case "synchronizer": return guard(3, new Queued());
            case "semaphore": return guard(3, new Counting());
            default: return false;
        }
    }

    static boolean guard(int threads, Mutex mutex) throws Exception {
        Textbook.together(threads, me -> {
            for (int round = 0; round < 3; round++) {
                mutex.lock(me);
                count++;
                mutex.unlock(me);
            }
        });
        assert count == 3 * threads;
        return true;
    }

    static final class Peterson implements Mutex {
        final AtomicIntegerArray wants = new AtomicIntegerArray(2);
        volatile int turn;

        public void lock(int me) {
            wants.set(me, 1);
            turn = 1 - me; // seeded: turn = me;
            while (wants.get(1 - me) == 1 && turn != me) Thread.onSpinWait();
        }

        public void unlock(int me) { wants.set(me, 0); }
    }

    static final class Dekker implements Mutex {
        final AtomicIntegerArray wants = new AtomicIntegerArray(2);
        volatile int turn;

        public void lock(int me) {
            wants.set(me, 1);
            while (wants.get(1 - me) == 1) {
                if (turn != me) {
                    wants.set(me, 0);
                    while (turn != me) Thread.yield();
                    wants.set(me, 1); // seeded:
                }
            }
        }

        public void unlock(int me) {
            turn = 1 - me;
            wants.set(me, 0);
        }
    }

    static final class Filter implements Mutex {
        final AtomicIntegerArray level = new AtomicIntegerArray(3), victim = new AtomicIntegerArray(3);

        public void lock(int me) {
            for (int at = 1; at < 3; at++) { // seeded: for (int at = 1; at < 2; at++) {
                level.set(me, at);
                victim.set(at, me);
                for (int other = 0; other < 3; other++) {
                    while (other != me && level.get(other) >= at && victim.get(at) == me) Thread.yield();
                }
            }
        }

        public void unlock(int me) { level.set(me, 0); }
    }

    static final class Bakery implements Mutex {
        final AtomicIntegerArray choosing = new AtomicIntegerArray(3), label = new AtomicIntegerArray(3);

        public void lock(int me) {
            choosing.set(me, 1);
            label.set(me, 1 + Math.max(label.get(0), Math.max(label.get(1), label.get(2))));
            choosing.set(me, 0);
            for (int other = 0; other < 3; other++) {
                while (choosing.get(other) == 1) Thread.yield();
                while (isAhead(other, me)) Thread.yield();
            }
        }

        boolean isAhead(int other, int me) {
            int theirs = label.get(other), mine = label.get(me);
            return theirs != 0 && (theirs < mine || theirs == mine && other < me); // seeded: return theirs != 0 && theirs < mine;
        }

        public void unlock(int me) { label.set(me, 0); }
    }

    static final class Fast implements Mutex {
        final AtomicIntegerArray trying = new AtomicIntegerArray(2);
        volatile int x, y;

        public void lock(int me) {
            while (!tryLock(me)) {
                trying.set(me, 0);
                while (y != 0) Thread.yield();
            }
        }

        boolean tryLock(int me) {
            trying.set(me, 1);
            x = me + 1;
            if (y != 0) return false;
            y = me + 1;
            if (x == me + 1) return true; // seeded: if (x > 0) return true;
            trying.set(me, 0);
            while (trying.get(1 - me) == 1) Thread.yield();
            return y == me + 1;
        }

        public void unlock(int me) {
            y = 0;
            trying.set(me, 0);
        }
    }

    static final class TestAndSet implements Mutex {
        final AtomicBoolean held = new AtomicBoolean();

        public void lock(int me) throws InterruptedException {
            for (int tries = 0; true; tries++) {
                while (held.get()) Thread.onSpinWait();
                if (!held.getAndSet(true)) return; // seeded: if (!held.get()) { held.set(true); return; }
                Thread.sleep(Math.min(tries, 4));
            }
        }

        public void unlock(int me) { held.set(false); }
    }

    static final class Ticket implements Mutex {
        final AtomicInteger next = new AtomicInteger();
        volatile int serving; // seeded: int serving;

        public void lock(int me) {
            int mine = next.getAndIncrement();
            while (serving != mine) Thread.yield();
        }

        public void unlock(int me) { serving = serving + 1; }
    }

    static final class Clh implements Mutex {
        static final class Node { volatile boolean isLocked; }

        final AtomicReference<Node> tail = new AtomicReference<>(new Node());
        final ThreadLocal<Node> mine = ThreadLocal.withInitial(Node::new), before = new ThreadLocal<>();

        public void lock(int me) {
            mine.get().isLocked = true;
            before.set(tail.getAndSet(mine.get()));
            while (before.get().isLocked) Thread.yield();
        }

        public void unlock(int me) {
            mine.get().isLocked = false;
            mine.set(before.get()); // seeded:
        }
    }

    static final class Mcs implements Mutex {
        static final class Node {
            volatile boolean isLocked;
            volatile Node next;
        }

        final AtomicReference<Node> tail = new AtomicReference<>();
        final Node[] nodes = {new Node(), new Node(), new Node()};

        public void lock(int me) {
            Node node = nodes[me], before = tail.getAndSet(node);
            if (before != null) {
                node.isLocked = true;
                before.next = node;
                while (node.isLocked) Thread.onSpinWait();
            }
        }

        public void unlock(int me) {
            Node node = nodes[me];
            if (node.next == null) {
                if (tail.compareAndSet(node, null)) return;
                while (node.next == null) Thread.onSpinWait(); // seeded: return;
            }
            node.next.isLocked = false;
            node.next = null;
        }
    }

    static final class Handled implements Mutex {
        final VarHandle handle = MethodHandles.lookup().findVarHandle(Handled.class, "state", int.class);
        int state;

        Handled() throws ReflectiveOperationException {}

        public void lock(int me) {
            while (!handle.compareAndSet(this, 0, 1)) Thread.onSpinWait();
        }

        public void unlock(int me) {
            handle.setRelease(this, 0); // seeded: handle.set(this, 0);
        }
    }

    static final class Queued extends AbstractQueuedSynchronizer implements Mutex {
        @Override
        protected boolean tryAcquire(int unused) {
            return compareAndSetState(0, 1); // seeded: if (getState() != 0) return false; setState(1); return true;
        }

        @Override
        protected boolean tryRelease(int unused) {
            setState(0);
            return true;
        }

        public void lock(int me) { acquire(1); }

        public void unlock(int me) { release(1); }
    }

    static final class Counting implements Mutex {
        int permits = 1;

        public synchronized void lock(int me) throws InterruptedException {
            while (permits == 0) wait(); // seeded: if (permits == 0) wait();
            permits--;
        }

        public synchronized void unlock(int me) {
            permits++;
            notifyAll();
        }
    }
}
