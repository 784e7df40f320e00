import java.util.function.Predicate;

/** The ways to play, each named as on the command line. */
enum Style {
    random {
        @Override
        void round(Game game) {
            sweep(game, to -> true);
        }
    },
    biased {
        @Override
        void round(Game game) {
            sweep(game, Style::isFoundation);
            sweep(game, to -> !isFoundation(to));
        }
    },
    strongBiased {
        @Override
        void round(Game game) {
            boolean moved;
            do {
                moved = sweep(game, Style::isFoundation);
            } while (moved);
            moved = Pile.eachPair(
                    (from, to) -> to.group == Pile.Group.WING && attempt(game, from, to));
            if (!moved && !attempt(game, Pile.STOCK, Pile.WASTE)) {
                attempt(game, Pile.WASTE, Pile.STOCK);
            }
        }
    };

    abstract void round(Game game);

    /** Plays the seed's deal, and returns whether it was won. */
    boolean play(long seed) {
        Game game = new Game(seed);
        do {
            round(game);
        } while (game.movesPossible());
        return game.isWon();
    }

    static boolean isFoundation(Pile pile) {
        return pile.group == Pile.Group.FOUNDATION;
    }

    static boolean attempt(Game game, Pile from, Pile to) {
        return !game.isTrivial(from, to) && game.move(from, to);
    }

    /** Attempts each pair whose target is wanted, and returns whether any moved. */
    static boolean sweep(Game game, Predicate<Pile> wanted) {
        boolean[] moved = {false};
        Pile.eachPair((from, to) -> {
            if (wanted.test(to) && attempt(game, from, to)) {
                moved[0] = true;
            }
            return false;
        });
        return moved[0];
    }
}
