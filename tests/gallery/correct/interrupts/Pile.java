import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingDeque;

/** A pile whose player learns of the end of the game by being interrupted. */
final class Pile {
    private final LinkedBlockingDeque<Integer> cards = new LinkedBlockingDeque<>();
    private volatile Thread drawer;
    private volatile boolean closed;

    void put(int card) {
        cards.addLast(card);
    }

    Integer take() throws InterruptedException {
        drawer = Thread.currentThread();
        return closed ? null : cards.takeFirst();
    }

    void close() {
        closed = true;
        if (drawer != null) {
            drawer.interrupt();
        }
    }

    List<Integer> contents() {
        return new ArrayList<>(cards);
    }
}
