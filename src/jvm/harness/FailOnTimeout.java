package org.junit.internal.runners.statements;

import cardring.library.Tests;
import java.util.concurrent.TimeUnit;
import org.junit.runners.model.Statement;

/** Takes the place of JUnit 4's class of this name, through which all its time limits go. */
public class FailOnTimeout extends Statement {
    private final Statement test;
    private final long nanos;

    public FailOnTimeout(Statement test, long millis) {
        this.test = test;
        nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public void evaluate() throws Throwable {
        Tests.within(nanos, test::evaluate);
    }

    /** How JUnit makes one from release 4.12 on. */
    public static class Builder {
        private long millis;

        public Builder withTimeout(long timeout, TimeUnit unit) {
            millis = unit.toMillis(timeout);
            return this;
        }

        public Builder withLookingForStuckThread(boolean looks) {
            return this;
        }

        public FailOnTimeout build(Statement test) {
            return new FailOnTimeout(test, millis);
        }
    }
}
