package dev.hopbound.spring;

import dev.hopbound.rocketmq.RocketMqTracingBuilder;

/**
 * A bean that sets what no property can, such as the hop listener. It runs after the properties have been applied.
 *
 * <p>It is made before any RocketMQ client, so reach a {@code RocketMQTemplate} through an {@code ObjectProvider}.
 */
@FunctionalInterface
public interface RocketMqTracingCustomizer {
    /** Changes the builder of the application's {@code RocketMqTracing} bean. */
    void customize(RocketMqTracingBuilder builder);
}
