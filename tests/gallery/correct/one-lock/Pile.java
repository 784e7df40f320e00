import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * All piles share one fair lock, which a player holds from its draw to its discard, and sleeps in.
 * So players nearly always go round in order, though nothing makes them.
 */
final class Pile {
    private static final Lock TURN = new ReentrantLock(true);
    private static final ThreadLocal<Boolean> IS_IN_TURN = ThreadLocal.withInitial(() -> false);

    private final LinkedList<Integer> cards = new LinkedList<>();
    private final Condition changed = TURN.newCondition();
    private boolean closed;

    void put(int card) {
        if (!IS_IN_TURN.get()) {
            TURN.lock();
        }
        IS_IN_TURN.set(false);
        cards.addLast(card);
        changed.signal();
        TURN.unlock();
    }

    Integer take() throws InterruptedException {
        TURN.lock();
        while (cards.isEmpty() && !closed) {
            changed.await();
        }
        if (closed) {
            TURN.unlock();
            return null;
        }
        IS_IN_TURN.set(true);
        Thread.sleep(2);
        return cards.removeFirst();
    }

    void close() {
        TURN.lock();
        closed = true;
        changed.signal();
        TURN.unlock();
    }

    List<Integer> contents() {
        return new ArrayList<>(cards);
    }
}
