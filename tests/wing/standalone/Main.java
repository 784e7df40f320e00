import java.util.ArrayList;
import java.util.List;

/** A right solution to the `wing` assignment. The tests make wrong ones by editing a line of it. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        long seed = (int) System.currentTimeMillis();
        Style style = Style.random;
        List<String> counts = new ArrayList<>();
        for (int i = 0; i < args.length; i++) {
            if (args[i].equals("-s") && i + 1 < args.length) {
                seed = number(args[++i]);
            } else if (args[i].equals("-p") && i + 1 < args.length) {
                style = style(args[++i]);
            } else {
                counts.add(args[i]);
            }
        }
        if (counts.size() != 1) {
            throw refuse("Give one argument, the number of games.");
        }
        int count = number(counts.get(0));
        if (count < 0) {
            throw refuse("The number of games cannot be negative.");
        }

        int won = 0;
        for (int game = 0; game < count; game++) {
            if (style.play(seed + game)) {
                won++;
            }
        }
        System.out.println("Won:  " + won + " lost: " + (count - won));
    }

    private static int number(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException notANumber) {
            throw refuse(text + " is not an integer.");
        }
    }

    private static Style style(String name) {
        try {
            return Style.valueOf(name);
        } catch (IllegalArgumentException unknown) {
            throw refuse("The styles are random, biased and strongBiased.");
        }
    }

    /** Exits. Callers throw the result only to tell the compiler so. */
    private static AssertionError refuse(String why) {
        System.err.println(why);
        System.exit(1);
        return new AssertionError();
    }
}
