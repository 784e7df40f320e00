package cardring.library;

import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;

/** Has JUnit itself run one test method, up to its first failure. */
public abstract class Tests {
    /** The one that is being run. */
    static volatile Tests current;

    Throwable failure;
    private String verdict = "skipped JUnit finds no such test";
    private Throwable overrun;

    /** @param runner the simple name of a subclass, which is compiled only where it is needed */
    public static Tests of(String runner) throws ReflectiveOperationException {
        Class<?> type = Class.forName("cardring.library." + runner);
        current = (Tests) type.getDeclaredConstructor().newInstance();
        return current;
    }

    abstract void execute(Class<?> type, String method);

    /** Throws what the test failed of. */
    public void run(Class<?> type, String method) throws Throwable {
        execute(type, method);
        if (failure != null) {
            throw failure;
        }
    }

    /** One word, and then the name under which the test failed or why it was skipped. */
    public String verdict() {
        return verdict.replaceAll("\\s", " ");
    }

    void passed() {
        verdict = failure == null ? "passed " : verdict;
    }

    void skipped(String why) {
        verdict = verdict.startsWith("skipped") ? "skipped " + why : verdict;
    }

    void failed(String name, Throwable thrown) {
        if (failure == null) {
            failure = thrown;
            verdict = (thrown == overrun ? "late " : "failed ") + name;
        }
    }

    /** A test's body. */
    public interface Body {
        void run() throws Throwable;
    }

    /**
     * Holds a test to its time limit once it is over. A timer would hide where a hang is, and the
     * scheduler finds every hang without one. On real threads there is no limit to keep.
     */
    public static void within(long nanos, Body body) throws Throwable {
        LongSupplier clock;
        try {
            clock = (LongSupplier) Class.forName("cardring.engine.Stopwatch").getConstructor()
                    .newInstance();
        } catch (ClassNotFoundException unscheduled) {
            clock = () -> 0;
        }
        long began = clock.getAsLong();
        body.run();
        long taken = clock.getAsLong() - began;
        if (nanos > 0 && taken > nanos) {
            throw current.overrun = new TimeoutException("it waits for " + Math.round(taken / 1e6)
                    + " ms, and its time limit is " + nanos / 1_000_000 + " ms");
        }
    }
}
