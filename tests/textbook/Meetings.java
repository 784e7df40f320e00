import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Barriers, readers and writers, and the classic problems. */
final class Meetings {
    static boolean test(String name) throws Exception {
        switch (name) {
            case "sense-barrier": return meet(new Sense()::await);
            case "monitor-barrier": return meet(new Generations()::await);
            case "turnstiles": return meet(new Turnstiles()::await);
            case "readers-first": return new ReadersFirst().test();
            case "writers-first": return new WritersFirst().test();
            case "optimistic-read": return new Point().test();
            case "timed-latch": return new TimedLatch().test();
            case "timed-condition": return awaitInTime();
            case "philosophers": return dine();
            case "lazy-singleton": return Lazy.test();
            default: return false;
        }
    }

    static boolean meet(Textbook.Job barrier) throws Exception {
        int[] reached = new int[3];
        Textbook.together(3, me -> {
            for (int round = 1; round <= 2; round++) {
                reached[me] = round;
                barrier.run(me);
                assert reached[(me + 1) % 3] == round;
                barrier.run(me);
            }
        });
        return true;
    }

    static boolean awaitInTime() throws Exception {
        Lock lock = new ReentrantLock();
        Condition changed = lock.newCondition();
        boolean[] isSet = {false};
        Textbook.together(2, me -> {
            lock.lock();
            try {
                long left = TimeUnit.SECONDS.toNanos(5);
                isSet[0] |= me == 1;
                changed.signal();
                while (!isSet[0] && left > 0) left = changed.awaitNanos(left); // seeded: if (!isSet[0]) changed.awaitNanos(left);
                assert isSet[0];
            } finally {
                lock.unlock();
            }
        });
        return true;
    }

    static final class Sense {
        final AtomicInteger left = new AtomicInteger(3);
        volatile boolean sense;

        void await(int me) {
            boolean mine = !sense;
            if (left.decrementAndGet() == 0) {
                left.set(3); sense = mine; // seeded: sense = mine; left.set(3);
            } else {
                while (sense != mine) Thread.yield();
            }
        }
    }

    static final class TimedLatch {
        int left = 2;

        synchronized boolean await(long millis) throws InterruptedException {
            long end = System.currentTimeMillis() + millis;
            while (left > 0) { // seeded: if (left > 0) {
                long rest = end - System.currentTimeMillis();
                if (rest <= 0) return false;
                wait(Math.min(rest, 80));
            }
            return left == 0;
        }

        synchronized void countDown() {
            left--;
            notifyAll();
        }

        boolean test() throws Exception {
            Textbook.together(3, me -> {
                if (me > 0) countDown();
                else assert await(300);
            });
            return true;
        }
    }

    static final class Generations {
        int arrived, generation;

        synchronized void await(int me) throws InterruptedException {
            int mine = generation;
            if (++arrived == 3) {
                arrived = 0;
                generation++;
                notifyAll();
            }
            while (mine == generation) wait(); // seeded: while (arrived != 0) wait();
        }
    }

    static final class Turnstiles {
        final Semaphore mutex = new Semaphore(1), in = new Semaphore(0), out = new Semaphore(0);
        int inside;

        void await(int me) throws InterruptedException {
            mutex.acquire();
            if (++inside == 3) in.release(3);
            mutex.release();
            in.acquire();
            mutex.acquire();
            if (--inside == 0) out.release(3);
            mutex.release();
            out.acquire(); // seeded:
        }
    }

    abstract static class Library {
        int first, second;

        abstract void enter(boolean writes) throws InterruptedException;

        abstract void leave(boolean writes) throws InterruptedException;

        boolean test() throws Exception {
            Textbook.together(4, me -> {
                for (int round = 0; round < 2; round++) {
                    enter(me < 2);
                    if (me < 2) {
                        first++;
                        second++;
                    }
                    assert first == second;
                    leave(me < 2);
                }
            });
            return true;
        }
    }

    static final class ReadersFirst extends Library {
        final Semaphore mutex = new Semaphore(1), room = new Semaphore(1); // seeded: final Semaphore mutex = new Semaphore(2), room = new Semaphore(1);
        int readers;

        void enter(boolean writes) throws InterruptedException {
            if (!writes) mutex.acquire();
            if (writes || ++readers == 1) room.acquire();
            if (!writes) mutex.release();
        }

        void leave(boolean writes) throws InterruptedException {
            if (!writes) mutex.acquire();
            if (writes || --readers == 0) room.release();
            if (!writes) mutex.release();
        }
    }

    static final class WritersFirst extends Library {
        final Lock lock = new ReentrantLock();
        final Condition changed = lock.newCondition();
        int readers, waiting;
        boolean isWriting;

        void enter(boolean writes) throws InterruptedException {
            lock.lock();
            waiting += writes ? 1 : 0;
            while (isWriting || (writes ? readers : waiting) > 0) changed.await(); // seeded: while ((writes ? readers : waiting) > 0) changed.await();
            waiting -= writes ? 1 : 0;
            readers += writes ? 0 : 1;
            isWriting = writes;
            lock.unlock();
        }

        void leave(boolean writes) {
            lock.lock();
            readers -= writes ? 0 : 1;
            isWriting = false;
            changed.signalAll();
            lock.unlock();
        }
    }

    static final class Point {
        final StampedLock lock = new StampedLock();
        int x, y;

        boolean test() throws Exception {
            Textbook.together(3, me -> {
                if (me == 0) {
                    long stamp = lock.writeLock();
                    x++;
                    y++;
                    lock.unlockWrite(stamp);
                }
                long stamp = lock.tryOptimisticRead();
                int gap = x - y;
                if (!lock.validate(stamp)) { // seeded: if (!lock.validate(stamp) && gap > 1) {
                    stamp = lock.readLock();
                    gap = x - y;
                    lock.unlockRead(stamp);
                }
                assert gap == 0;
            });
            return true;
        }
    }

    static boolean dine() throws Exception {
        Object[] forks = {new Object(), new Object(), new Object()};
        Textbook.together(3, me -> {
            int next = (me + 1) % 3;
            int first = Math.min(me, next); // seeded: int first = me;
            for (int meal = 0; meal < 2; meal++) {
                synchronized (forks[first]) {
                    synchronized (forks[me + next - first]) {
                        Thread.sleep(1);
                    }
                }
            }
        });
        return true;
    }

    static final class Lazy {
        static volatile Lazy one; // seeded: static Lazy one;
        int size = 4;

        static boolean test() throws Exception {
            Textbook.together(3, me -> {
                if (one == null) {
                    synchronized (Lazy.class) {
                        if (one == null) one = new Lazy();
                    }
                }
                assert one.size == 4;
            });
            return true;
        }
    }
}
