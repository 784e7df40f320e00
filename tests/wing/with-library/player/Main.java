package player;

import java.util.Date;
import java.util.function.BiPredicate;
import playerAPI.CardPiles;
import playerAPI.EaglesWing;
import playerAPI.EaglesWingStatus;

/** A right solution that leaves the rules to the supplied library, as the sheet does. */
public final class Main {
    private Main() {}

    private enum Style {
        random, biased, strongBiased;

        boolean play(long seed) {
            EaglesWing game = EaglesWing.newGame(seed);
            do {
                round(game);
            } while (game.movesPossible());
            return game.gameWon();
        }

        private void round(EaglesWing game) {
            if (this == random) {
                sweep(game, 0, (from, to) -> true);
            } else if (this == biased) {
                sweep(game, 0, (from, to) -> is(to, CardPiles.Group.foundationPile));
                sweep(game, 0, (from, to) -> !is(to, CardPiles.Group.foundationPile));
            } else {
                while (sweep(game, 0, (from, to) -> is(to, CardPiles.Group.foundationPile))) {
                    continue;
                }
                if (sweep(game, 2, (from, to) -> is(to, CardPiles.Group.wingPile))) {
                    return;
                } else if (game.size(CardPiles.stock) > 0) {
                    game.move(CardPiles.stock, CardPiles.waste);
                } else {
                    game.move(CardPiles.waste, CardPiles.stock);
                }
            }
        }
    }

    public static void main(String[] args) {
        CommandLineOptions options = new CommandLineOptions(new String[] {
            "p", "random", "the style", "s", "" + (int) new Date().getTime(), "the first seed"});
        String[] rest = options.doOptions(args);
        try {
            Style style = Style.valueOf(options.getString("p"));
            int games = rest.length == 1 ? Integer.parseInt(rest[0]) : -1;
            if (games < 0) {
                throw new IllegalArgumentException("give one count of games, 0 or more");
            }
            int won = 0;
            for (long seed = options.getInt("s"), end = seed + games; seed < end; seed++) {
                won += style.play(seed) ? 1 : 0;
            }
            System.out.println("Won:  " + won + " lost: " + (games - won));
        } catch (IllegalArgumentException bad) {
            System.err.println(bad.getMessage());
            System.exit(1);
        }
    }

    /** Tries each wanted pair, answers {@code afterMove} to each success, and says if there was one. */
    private static boolean sweep(EaglesWing game, int afterMove, BiPredicate<CardPiles, CardPiles> wanted) {
        boolean[] moved = {false};
        CardPiles.pairIterate((from, to) -> {
            boolean isIdle = is(from, CardPiles.Group.wingPile) && is(to, CardPiles.Group.wingPile) && game.size(to) == 0;
            if (isIdle || !wanted.test(from, to) || game.move(from, to) != EaglesWingStatus.MOVE_SUCCESSFUL) {
                return 0;
            }
            moved[0] = true;
            return afterMove;
        });
        return moved[0];
    }

    private static boolean is(CardPiles pile, CardPiles.Group group) {
        return CardPiles.pileGroup(pile) == group;
    }
}
