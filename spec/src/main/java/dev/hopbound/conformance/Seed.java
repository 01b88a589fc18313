package dev.hopbound.conformance;

import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.BeforeContainerHook;
import net.jqwik.api.lifecycle.ContainerLifecycleContext;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Gives the kit's properties their seed, and prints it. A subclass's own properties keep theirs. */
final class Seed implements BeforeContainerHook, AroundPropertyHook {
    static final String SETTING = "hopbound.conformance.seed";

    private static final String DEFAULT = "320";

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public void beforeContainer(ContainerLifecycleContext context) {
        context.reporter().publishValue(SETTING, seed());
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
        Class<?> owner = context.targetMethod().getDeclaringClass();
        if (!owner.isAssignableFrom(EditorContract.class) && owner != PropagatorContract.class) {
            return property.execute();
        }
        String seed = seed();
        context.attributes().setSeed(seed);
        PropertyExecutionResult result = property.execute();
        Throwable failure = result.throwable().orElse(null);
        // Some builds show a failure's message and none of jqwik's report.
        return failure == null || result.status() != PropertyExecutionResult.Status.FAILED
                ? result
                : result.mapToFailed(new AssertionError(failure + " (-D" + SETTING + "=" + seed + ")", failure));
    }

    private static String seed() {
        String text = System.getProperty(SETTING, "").trim();
        try {
            return text.isEmpty() ? DEFAULT : Long.toString(Long.parseLong(text));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(SETTING + " takes a whole number, not '" + text + "'", e);
        }
    }
}
