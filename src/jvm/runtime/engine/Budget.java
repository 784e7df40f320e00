package cardring.engine;

import java.util.function.BooleanSupplier;

/** How much one run may do. Nothing in it depends on the machine or its load. */
public final class Budget {
    /** A switch between real threads costs about as much as this many steps. */
    private static final int STEPS_A_SWITCH = 75;

    final long steps;
    final long switches;
    /** How many threads may be alive at once. */
    final int threads;
    final BooleanSupplier wroteTooMuch;

    public Budget(long steps, int threads, BooleanSupplier wroteTooMuch) {
        this.steps = steps;
        this.switches = steps / STEPS_A_SWITCH;
        this.threads = threads;
        this.wroteTooMuch = wroteTooMuch;
    }
}
