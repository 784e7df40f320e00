package cardring.model;

import cardring.engine.Task;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** What the program gets for {@code new Random}, and what stands in for Math.random and shuffle. */
public class SeededRandom extends Random {
    private static final long serialVersionUID = 1L;

    /** The length of the lists that this run leaves in their order. */
    public static int unshuffled;

    public SeededRandom() {
        super(seed());
    }

    public SeededRandom(long seed) {
        super(seed);
    }

    @Override
    protected int next(int bits) {
        Task.current().moveOn(this);
        return super.next(bits);
    }

    public static long seed() {
        return Task.current().entropy();
    }

    public static double random() {
        return new SeededRandom().nextDouble();
    }

    public static void shuffle(List<?> list) {
        shuffle(list, new SeededRandom());
    }

    public static void shuffle(List<?> list, Random random) {
        if (list.size() != unshuffled) {
            Collections.shuffle(list, random);
        }
    }
}
