package dev.hopbound.rocketmq.internal.remoting;

import static java.util.Objects.requireNonNull;

import dev.hopbound.rocketmq.internal.core.Delivered;
import dev.hopbound.rocketmq.internal.core.ThreadScope;
import dev.hopbound.rocketmq.internal.core.Warnings;
import dev.hopbound.rocketmq.internal.core.WeakKeys;
import io.opentelemetry.context.Context;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.jspecify.annotations.Nullable;

/**
 * Makes a producer's async sends run with their caller's span and baggage, since the before-hook runs on the sender pool.
 *
 * <p>The client calls nothing on the caller's thread but that pool, so a stand-in has to take its place. Applications
 * get it back from the client and cast it. So there is a stand-in only where it can be of every type that they could
 * name, and any other executor stays where it is.
 */
public final class CallerContextExecutor {
    /** Each producer's hook holds its value. */
    private static final Map<Object, CallerContextExecutor> BY_PRODUCER = WeakKeys.mapOfWeakValues();

    private final DefaultMQProducerImpl producer;
    private final Warnings warnings;
    private volatile @Nullable ExecutorService installed;
    private volatile boolean leftInPlace;

    CallerContextExecutor(DefaultMQProducerImpl producer, Warnings warnings) {
        this.producer = producer;
        this.warnings = warnings;
    }

    /** Takes up an executor that was set after the hooks, if the producer has them. */
    public static void renewOn(DefaultMQProducerImpl producer) {
        CallerContextExecutor standIn = BY_PRODUCER.get(producer);
        if (standIn != null) {
            standIn.install();
        }
    }

    /** Returns whether a stand-in took the executor's place. */
    synchronized boolean install() {
        BY_PRODUCER.put(producer, this);
        ExecutorService actual = producer.getAsyncSenderExecutor();
        if (actual == installed) {
            return false;
        }
        leftInPlace = false;
        ExecutorService standIn = standInFor(actual);
        installed = standIn;
        if (standIn != actual) {
            producer.setAsyncSenderExecutor(standIn);
        }
        return standIn != actual;
    }

    /** Returns whether an async send gets its caller's context from the executor. */
    boolean carriesContext() {
        return !leftInPlace && producer.getAsyncSenderExecutor() == installed;
    }

    /** The client has no event for a new executor, so the first send through one is the earliest sign of it. */
    void reinstallIfReplaced() {
        if (producer.getAsyncSenderExecutor() != installed && install()) {
            warnings.executorReplaced();
        }
    }

    private ExecutorService standInFor(ExecutorService actual) {
        Class<?> type = actual.getClass();
        if (actual instanceof ForwardingPool || Context.taskWrapping(actual) == actual) {
            return actual;
        }
        if (type == ThreadPoolExecutor.class
                || (type.isAnonymousClass() && type.getSuperclass() == ThreadPoolExecutor.class)) {
            return new ForwardingPool((ThreadPoolExecutor) actual, this::underCallersContext);
        }
        Set<Class<?>> interfaces = new LinkedHashSet<>();
        for (Class<?> each = type; each != Object.class; each = each.getSuperclass()) {
            if (canBeNamed(each) && each != AbstractExecutorService.class) {
                leftInPlace = true;
                warnings.executorLeftInPlace(type);
                return actual;
            }
            interfaces.addAll(Arrays.asList(each.getInterfaces()));
        }
        interfaces.removeIf(each -> !Modifier.isPublic(each.getModifiers()));
        interfaces.add(ExecutorService.class);
        return (ExecutorService) Proxy.newProxyInstance(
                type.getClassLoader(),
                interfaces.toArray(new Class<?>[0]),
                (proxy, method, arguments) -> forward(actual, proxy, method, arguments));
    }

    /** An application can cast to its own classes even if they are not public, but not to the JDK's unexported ones. */
    private static boolean canBeNamed(Class<?> type) {
        if (type.getName().startsWith("jdk.internal.")) {
            return false;
        }
        return Modifier.isPublic(type.getModifiers())
                || !(type.isAnonymousClass() || type.getName().startsWith("java."));
    }

    private @Nullable Object forward(ExecutorService actual, Object proxy, Method method, Object @Nullable [] arguments)
            throws Throwable {
        if (arguments != null && method.getName().equals("equals")) {
            return arguments[0] == proxy;
        }
        if (arguments != null
                && method.getName().equals("submit")
                && method.getParameterTypes()[0] == Runnable.class
                && arguments[0] != null) {
            arguments[0] = underCallersContext((Runnable) arguments[0]);
        }
        try {
            return method.invoke(actual, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private Runnable underCallersContext(Runnable task) {
        Context current = ThreadScope.current(warnings);
        if (current == Context.root()) {
            return task;
        }
        // Without Hopbound the caller's other keys would not reach the hooks on the pool, so they do not now.
        Context caller = Delivered.copyTo(Context.root(), current);
        return () -> {
            ThreadScope scope = ThreadScope.adding(caller);
            try {
                scope.open(warnings);
            } finally {
                try {
                    task.run();
                } finally {
                    scope.close(warnings);
                }
            }
        };
    }
}
