import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;

/** A pile that is a blocking queue. A card that no deck holds marks the end of the game. */
final class Pile {
    private static final int GAME_OVER = -1;

    private final BlockingQueue<Integer> cards = new LinkedBlockingQueue<>();

    void put(int card) {
        cards.add(card);
    }

    Integer take() throws InterruptedException {
        Integer card = cards.take();
        return card == GAME_OVER ? null : card;
    }

    void close() {
        cards.add(GAME_OVER);
    }

    List<Integer> contents() {
        return cards.stream().filter(card -> card != GAME_OVER).collect(Collectors.toList());
    }
}
