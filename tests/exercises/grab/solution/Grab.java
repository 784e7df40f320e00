import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;

/** A right solution. It reads its input to the end. */
public final class Grab {
    private static volatile int next;

    private Grab() {}

    private static synchronized int grab() {
        int mine = next;
        next = mine + 1;
        return mine;
    }

    public static void main(String[] args) throws IOException {
        List<String> cards = Files.readAllLines(Path.of(args[0]));
        int players = 0;
        for (Scanner input = new Scanner(System.in); input.hasNextInt(); ) {
            players += input.nextInt();
        }
        System.err.println("dealing to " + players);
        for (int i = 1; i <= players; i++) {
            String name = "player " + i;
            new Thread(() -> {
                for (int card = grab(); card < cards.size(); card = grab()) {
                    System.out.println(name + " takes " + cards.get(card));
                }
            }).start();
        }
    }
}
