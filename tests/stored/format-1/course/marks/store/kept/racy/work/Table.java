import java.util.List;

/** What the players share: the ring of piles, and who has won. */
final class Table {
    private final List<Pile> piles;
    private volatile int winner;

    Table(List<Pile> piles) {
        this.piles = piles;
    }

    Pile pile(int number) {
        return piles.get(number - 1);
    }

    int after(int number) {
        return number % piles.size() + 1;
    }

    int winner() {
        return winner;
    }

    /** Ends the game in this player's favour, unless another was first. */
    boolean claim(int player) {
        if (winner != 0) {
            return false;
        }
        winner = player;
        piles.forEach(Pile::close);
        return true;
    }
}
