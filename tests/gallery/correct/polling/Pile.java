import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A pile whose player sleeps until there is a card. Nobody else takes from it. */
final class Pile {
    private final List<Integer> cards = Collections.synchronizedList(new ArrayList<>());
    private volatile boolean closed;

    void put(int card) {
        cards.add(card);
    }

    Integer take() throws InterruptedException {
        while (cards.isEmpty() && !closed) {
            Thread.sleep(10);
        }
        return closed ? null : cards.remove(0);
    }

    void close() {
        closed = true;
    }

    List<Integer> contents() {
        return new ArrayList<>(cards);
    }
}
