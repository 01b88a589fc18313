package dev.hopbound.conformance;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.AroundTryHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.lifecycle.TryExecutionResult;
import net.jqwik.api.lifecycle.TryExecutor;
import net.jqwik.api.lifecycle.TryLifecycleContext;

/**
 * Keeps tries apart, since each takes over the JVM's loggers with {@link SwallowedFailures}. jqwik alone does not: it
 * shrinks on another thread, and when its time for that is up, it starts the next property and leaves the thread
 * running. This waits for that thread's try, and ends the thread at its next one.
 */
final class OneTryAtATime implements AroundPropertyHook, AroundTryHook {
    /** Fair, or a shrinker could keep the end of its property waiting. */
    private static final Lock LOCK = new ReentrantLock(true);

    /** The test instances whose property has not ended. jqwik makes one for each property. */
    private static final Set<Object> running =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
        running.add(context.testInstance());
        try {
            return property.execute();
        } finally {
            LOCK.lock();
            try {
                running.remove(context.testInstance());
            } finally {
                LOCK.unlock();
            }
        }
    }

    @Override
    public TryExecutionResult aroundTry(TryLifecycleContext context, TryExecutor aTry, List<Object> parameters) {
        LOCK.lock();
        try {
            if (!running.contains(context.testInstance())) {
                throw new PropertyEnded();
            }
            return aTry.execute(parameters);
        } finally {
            LOCK.unlock();
        }
    }

    /** An error, because jqwik takes an exception for one more failure, and goes on shrinking. */
    private static final class PropertyEnded extends Error {
        private static final long serialVersionUID = 1;
    }
}
