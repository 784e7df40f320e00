import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Scanner;
import java.util.stream.Collectors;

/** A sample solution with one mistake, which almost never shows on real threads. */
public final class CardGame {
    private final List<Deque<Integer>> piles = new ArrayList<>();
    private volatile int winner;

    private synchronized boolean claim(int id) {
        if (winner != 0) return false;
        winner = id;
        notifyAll();
        return true;
    }

    /** Gives the top card of a pile, or null once somebody has won. */
    private Integer draw(Deque<Integer> pile) throws InterruptedException {
        while (winner == 0) {
            synchronized (this) {
                if (!pile.isEmpty()) return pile.remove();
                wait();
            }
        }
        return null;
    }

    private synchronized void discard(int card, int pile) {
        piles.get(pile - 1).add(card);
        notifyAll();
    }

    private void play(int id, List<Integer> hand, boolean dealtTheWin) {
        String me = "player " + id;
        int next = id % piles.size() + 1;
        try (PrintWriter out = new PrintWriter("player" + id + "_output.txt")) {
            out.println(me + " initial hand " + row(hand));
            boolean won = dealtTheWin;
            for (Integer drawn; !won && (drawn = draw(piles.get(id - 1))) != null; ) {
                hand.add(drawn);
                Integer unwanted = hand.stream().filter(card -> card != id).findFirst().get();
                hand.remove(unwanted);
                discard(unwanted, next);
                out.println(me + " draws a " + drawn + " from deck " + id);
                out.println(me + " discards a " + unwanted + " to deck " + next);
                out.println(me + " current hand is " + row(hand));
                won = wins(hand) && claim(id);
            }
            String other = "player " + winner;
            out.println(won ? me + " wins" : other + " has informed " + me + " that " + other + " has won");
            out.println(me + " exits");
            out.println(me + " final hand: " + row(hand));
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        List<Integer> deck = askForDeck(new Scanner(System.in));
        int players = deck.size() / 8;
        CardGame game = new CardGame();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < players; i++) {
            int id = i + 1;
            List<Integer> hand = new ArrayList<>();
            game.piles.add(new ArrayDeque<>());
            for (int round = 0; round < 8; round++) {
                (round < 4 ? hand : game.piles.get(i)).add(deck.get(round * players + i));
            }
            boolean dealtTheWin = wins(hand) && game.claim(id);
            threads.add(new Thread(() -> game.play(id, hand, dealtTheWin)));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println("player " + game.winner + " wins");
        for (int i = 1; i <= players; i++) {
            String contents = "deck" + i + " contents: " + row(game.piles.get(i - 1));
            Files.write(Path.of("deck" + i + "_output.txt"), List.of(contents));
        }
    }

    private static List<Integer> askForDeck(Scanner in) {
        int players = 0;
        while (true) {
            try {
                if (players < 1) {
                    System.out.println("Please enter the number of players:");
                    players = Integer.parseInt(in.nextLine().trim());
                    continue;
                }
                System.out.println("Please enter the location of the pack:");
                List<Integer> deck = new ArrayList<>();
                Files.readAllLines(Path.of(in.nextLine())).forEach(line -> deck.add(Integer.valueOf(line)));
                if (deck.size() == 8 * players && Collections.min(deck) >= 0) {
                    return deck;
                }
                System.out.println("That is not a pack for this game.");
            } catch (IOException | NumberFormatException e) {
                System.out.println("That cannot be read.");
            }
        }
    }

    private static boolean wins(List<Integer> hand) {
        return Collections.frequency(hand, hand.get(0)) == hand.size();
    }

    private static String row(Collection<Integer> cards) {
        return cards.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }
}
