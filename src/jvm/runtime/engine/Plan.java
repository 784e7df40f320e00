package cardring.engine;

import java.util.List;

/** All that decides a run: its first choices, and a seeded rule for the rest. */
public final class Plan {
    final List<Integer> prefix;
    final long seed;
    final Strategy strategy;

    public Plan(List<Integer> prefix, long seed, Strategy strategy) {
        this.prefix = prefix;
        this.seed = seed;
        this.strategy = strategy;
    }
}
