package com.example;

import io.opentelemetry.api.trace.Span;
import org.apache.rocketmq.client.support.DefaultListenerContainer;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.stereotype.Component;

/**
 * Gives a container's builder another listener as soon as the container has made it. From 2.3.4 on, RocketMQ's starter
 * calls {@code prepareStart} for that.
 */
@Component
class ListenerDecorator implements BeanPostProcessor, PriorityOrdered {
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DefaultListenerContainer) {
            DefaultListenerContainer container = (DefaultListenerContainer) bean;
            container.getPushConsumerBuilder().setMessageListener(message -> {
                System.out.println("Decorated, in a span: "
                        + Span.current().getSpanContext().isValid());
                return container.getMessageListener().consume(message);
            });
        }
        return bean;
    }
}
