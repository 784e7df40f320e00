import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** A pile whose player busy-waits: wasteful, but right. */
final class Pile {
    private final Queue<Integer> cards = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    void put(int card) {
        cards.add(card);
    }

    Integer take() {
        Integer card = null;
        while (card == null && !closed.get()) {
            card = cards.poll();
        }
        return card;
    }

    void close() {
        closed.set(true);
    }

    List<Integer> contents() {
        return new ArrayList<>(cards);
    }
}
