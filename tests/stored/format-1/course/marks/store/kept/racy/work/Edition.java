import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/** The n-player sheet: two prompts, asked again after bad input, and a file for each pile. */
final class Edition {
    private Edition() {}

    static List<Integer> readDeck(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        int players = 0;
        while (players < 1) {
            System.out.println("Please enter the number of players:");
            String answer = keyboard.nextLine().trim();
            players = answer.matches("[0-9]{1,6}") ? Integer.parseInt(answer) : 0;
            if (players < 1) {
                System.out.println("Invalid: that is not a positive whole number.");
            }
        }
        while (true) {
            System.out.println("Please enter location of pack to load:");
            try {
                return readPack(keyboard.nextLine().trim(), players);
            } catch (IOException | IllegalArgumentException problem) {
                System.out.println("Invalid pack: " + problem.getMessage());
            }
        }
    }

    private static List<Integer> readPack(String path, int players) throws IOException {
        List<Integer> deck = new ArrayList<>();
        for (String line : Files.readAllLines(Paths.get(path))) {
            deck.add(Integer.parseInt(line.trim()));
        }
        if (deck.size() != 8 * players || deck.stream().anyMatch(card -> card < 0)) {
            throw new IllegalArgumentException("it must hold " + 8 * players + " non-negative cards");
        }
        return deck;
    }

    static boolean prefers(int player, int card) {
        return card == player;
    }

    static void logDeal(PrintWriter log, int player, List<Integer> hand) {
        log.println("player " + player + " initial hand" + spaced(hand));
    }

    static void logTurn(PrintWriter log, int player, int drawn, int discarded, int next, List<Integer> hand) {
        log.println("player " + player + " draws a " + drawn + " from deck " + player);
        log.println("player " + player + " discards a " + discarded + " to deck " + next);
        log.println("player " + player + " current hand is" + spaced(hand));
    }

    static void logEnd(PrintWriter log, int player, int winner, List<Integer> hand, List<Integer> pile) {
        if (player == winner) {
            System.out.println("player " + player + " wins");
            log.println("player " + player + " wins");
        } else {
            log.println("player " + winner + " has informed player " + player + " that player " + winner + " has won");
        }
        log.println("player " + player + " exits");
        log.println("player " + player + (player == winner ? " final hand:" : " hand:") + spaced(hand));
        try (PrintWriter file = new PrintWriter("deck" + player + "_output.txt")) {
            file.println("deck" + player + " contents:" + spaced(pile));
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    private static String spaced(List<Integer> cards) {
        StringBuilder text = new StringBuilder();
        cards.forEach(card -> text.append(' ').append(card));
        return text.toString();
    }
}
