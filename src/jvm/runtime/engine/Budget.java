package cardring.engine;

import java.util.function.BooleanSupplier;

/** How much one run may do. Nothing in it depends on the machine or its load. */
public final class Budget {
    /** A switch between real threads costs about as much as this many steps. */
    private static final int STEPS_A_SWITCH = 75;
    /** A log that grows by `+` is copied whole each time, and this much of it costs a step. */
    private static final int CHARACTERS_A_STEP = 400;
    /** A history has about two events for each step. */
    private static final int EVENTS_A_STEP = 3;
    /** How many threads a run may start in all. The cost of its analysis goes by their square. */
    static final int MAX_TASKS = 5_000;

    final long steps;
    final long events;
    final long switches;
    /** How much text it may put together, in all. */
    final long characters;
    /** How many threads may be alive at once. */
    final int threads;
    final BooleanSupplier wroteTooMuch;

    public Budget(long steps, int threads, BooleanSupplier wroteTooMuch) {
        this.steps = steps;
        this.events = steps * EVENTS_A_STEP;
        this.switches = steps / STEPS_A_SWITCH;
        this.characters = steps * CHARACTERS_A_STEP;
        this.threads = threads;
        this.wroteTooMuch = wroteTooMuch;
    }
}
