import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** One game of Eagle's Wing. A card is 13 times its suit, plus its rank. */
final class Game {
    private final Map<Pile, Deque<Integer>> piles = new EnumMap<>(Pile.class);
    private final int baseRank;
    private int redealsLeft = 2;

    Game(long seed) {
        List<Integer> pack = new ArrayList<>();
        for (int card = 0; card < 52; card++) {
            pack.add(card);
        }
        Collections.shuffle(pack, new Random(seed));
        int next = 0;
        for (Pile pile : Pile.values()) {
            piles.put(pile, new ArrayDeque<>());
        }
        while (next < 13) {
            piles.get(Pile.TRUNK).push(pack.get(next++));
        }
        for (Pile pile : Pile.values()) {
            if (pile.group == Pile.Group.WING) {
                piles.get(pile).push(pack.get(next++));
            }
        }
        baseRank = pack.get(next) % 13;
        piles.get(Pile.F0).push(pack.get(next++));
        piles.get(Pile.STOCK).addAll(pack.subList(next, 52));
    }

    int size(Pile pile) {
        return piles.get(pile).size();
    }

    boolean isWon() {
        return size(Pile.F0) + size(Pile.F1) + size(Pile.F2) + size(Pile.F3) == 52;
    }

    /** Whether a move only shifts a wing's card to an empty wing. */
    boolean isTrivial(Pile from, Pile to) {
        return from.group == Pile.Group.WING && to.group == Pile.Group.WING && size(to) == 0;
    }

    boolean movesPossible() {
        return Pile.eachPair((from, to) -> isLegal(from, to) && !isTrivial(from, to));
    }

    /** Makes the move if it is legal, and returns whether it was. */
    boolean move(Pile from, Pile to) {
        if (!isLegal(from, to)) {
            return false;
        }
        Deque<Integer> source = piles.get(from);
        do {
            piles.get(to).push(source.pop());
        } while (to == Pile.STOCK && !source.isEmpty());
        if (to == Pile.STOCK) {
            redealsLeft--;
        } else if (from.group == Pile.Group.WING && source.isEmpty() && size(Pile.TRUNK) > 0) {
            source.push(piles.get(Pile.TRUNK).pop());
        }
        return true;
    }

    private boolean isLegal(Pile from, Pile to) {
        if (size(from) == 0) {
            return false;
        }
        if (from == Pile.STOCK) {
            return to == Pile.WASTE;
        }
        if (to == Pile.STOCK) {
            return from == Pile.WASTE && size(to) == 0 && redealsLeft > 0;
        }
        if (from.group == Pile.Group.FOUNDATION || (from == Pile.TRUNK && size(from) > 1)) {
            return false;
        }
        int card = piles.get(from).peek();
        Integer top = piles.get(to).peek();
        if (to.group == Pile.Group.FOUNDATION) {
            return top == null ? card % 13 == baseRank : follows(top, card);
        }
        return to.group == Pile.Group.WING && (top == null || (size(to) < 3 && follows(card, top)));
    }

    private static boolean follows(int low, int high) {
        return low / 13 == high / 13 && high % 13 == (low + 1) % 13;
    }
}
