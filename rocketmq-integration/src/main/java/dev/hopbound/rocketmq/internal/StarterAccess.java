package dev.hopbound.rocketmq.internal;

import static java.util.Objects.requireNonNull;

import io.opentelemetry.context.Context;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.jspecify.annotations.Nullable;

/**
 * What the Spring Boot starter needs of the hooks and applications do not. {@code RocketMqTracing} provides it. The
 * public types are passed as objects, since their package is built on this one.
 */
public abstract class StarterAccess {
    private static volatile @Nullable StarterAccess instance;

    /** Call it only with a {@code RocketMqTracing} at hand, whose class has then been initialized. */
    public static StarterAccess get() {
        return requireNonNull(instance);
    }

    public static void set(StarterAccess access) {
        instance = access;
    }

    /** Like {@code RocketMqTracing.install}, for a producer that has started but sends nothing yet. */
    public abstract void installOnIdle(Object tracing, DefaultMQProducer producer);

    /** Makes another tracing's {@code install} warn, and not throw, on a client that has this one's hooks. */
    public abstract void markAsBean(Object tracing);

    /** Returns a context without its span and whatever came with its delivery. The application's keys stay. */
    public abstract Context withoutDelivery(Context context);

    /** Ends a scope as failed, for a listener that answers with a status and throws nothing. */
    public abstract void closeAsFailed(Object processScope, String status);
}
