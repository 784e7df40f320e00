package cardring.engine;

import java.util.List;

/** All that decides a run: a prefix, and a seeded rule for the rest. */
public final class Plan {
    /** The task for each of the first steps, or null if the run has no exact phase. */
    final List<Integer> prefix;
    final long seed;
    final Strategy strategy;

    public Plan(List<Integer> prefix, long seed, Strategy strategy) {
        this.prefix = prefix;
        this.seed = seed;
        this.strategy = strategy;
    }
}
