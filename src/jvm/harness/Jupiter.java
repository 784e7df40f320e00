package cardring.library;

import java.lang.reflect.Method;
import java.util.Optional;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a test of JUnit 5. */
public final class Jupiter extends Tests implements TestExecutionListener {
    private static final Launcher LAUNCHER = LauncherFactory.create(LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .addTestEngines(new JupiterTestEngine()).build());

    Jupiter() {}

    @Override
    void execute(Class<?> type, String method) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled")
                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true");
        ReflectionSupport
                .findMethods(type, it -> it.getName().equals(method), HierarchyTraversalMode.TOP_DOWN)
                .forEach(it -> request.selectors(DiscoverySelectors.selectMethod(type, it)));
        LAUNCHER.execute(request.build(), this);
    }

    @Override
    public void executionSkipped(TestIdentifier test, String why) {
        skipped(why);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(null);
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            failed(test.isTest() ? test.getDisplayName() : "", thrown);
        } else if (thrown != null) {
            skipped(thrown.getMessage());
        } else if (test.isTest()) {
            passed();
        }
    }

    /** Keeps time limits, and stops repetitions at the first failure. JUnit finds it as a service. */
    public static final class Referee implements InvocationInterceptor, ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            return current.failure == null ? ConditionEvaluationResult.enabled(null)
                    : ConditionEvaluationResult.disabled("it has failed already");
        }

        @Override
        public void interceptTestMethod(Invocation<Void> test,
                ReflectiveInvocationContext<Method> call, ExtensionContext context) throws Throwable {
            within(limit(context).map(it -> it.unit().toNanos(it.value())).orElse(0L), test::proceed);
        }

        @Override
        public void interceptTestTemplateMethod(Invocation<Void> test,
                ReflectiveInvocationContext<Method> call, ExtensionContext context) throws Throwable {
            interceptTestMethod(test, call, context);
        }

        private static Optional<Timeout> limit(ExtensionContext context) {
            return AnnotationSupport.findAnnotation(context.getElement(), Timeout.class)
                    .or(() -> context.getParent().flatMap(Referee::limit));
        }
    }
}
