import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A pile guarded by an explicit lock and a condition. */
final class Pile {
    private final Lock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Queue<Integer> cards = new ArrayDeque<>();
    private boolean closed;

    void put(int card) {
        change(() -> cards.add(card));
    }

    Integer take() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (cards.isEmpty() && !closed) {
                changed.await();
            }
            return closed ? null : cards.remove();
        } finally {
            lock.unlock();
        }
    }

    void close() {
        change(() -> closed = true);
    }

    /** Unlocked, and rightly: every player has been joined by now. */
    List<Integer> contents() {
        return new ArrayList<>(cards);
    }

    private void change(Runnable action) {
        lock.lock();
        try {
            action.run();
            changed.signal();
        } finally {
            lock.unlock();
        }
    }
}
