package cardring.library;

import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;

/** Runs a test of JUnit 3 or 4. */
final class Vintage extends Tests {
    @Override
    void execute(Class<?> type, String method) {
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new RunListener() {
            private Description unmade;

            @Override
            public void testFailure(Failure it) {
                String name = String.valueOf(it.getDescription().getMethodName());
                if (name.equals("initializationError")) {
                    testAssumptionFailure(it);
                } else {
                    failed(name.startsWith(method) ? name : method, it.getException());
                    notifier.pleaseStop();
                }
            }

            @Override
            public void testAssumptionFailure(Failure it) {
                unmade = it.getDescription();
                skipped(it.getMessage());
            }

            @Override
            public void testFinished(Description test) {
                if (!test.equals(unmade)) {
                    passed();
                }
            }
        });
        Filter filter = new Filter() {
            @Override
            public boolean shouldRun(Description it) {
                return it.isTest() ? (it.getMethodName() + "[").startsWith(method + "[")
                        : it.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return method;
            }
        };
        try {
            Request.aClass(type).filterWith(filter).getRunner().run(notifier);
        } catch (StoppedByUserException stopped) {
            // The first failure has been noted.
        }
    }
}
