package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.HookInstaller.bean;

import dev.hopbound.rocketmq.RocketMqTracing;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/** Installs the hooks on the clients inside rocketmq-spring's beans, between their creation and their start. */
final class RocketMqSpringBeans implements BeanPostProcessor, Ordered {
    private final HookInstaller<RocketMqTracing> installer;

    RocketMqSpringBeans(HookInstaller<RocketMqTracing> installer) {
        this.installer = installer;
    }

    /** Ahead of rocketmq-spring's post-processor, which makes the listener containers. */
    @Override
    public int getOrder() {
        return 0;
    }

    /** A template starts its clients when it is initialized. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof RocketMQTemplate) {
            RocketMQTemplate template = (RocketMQTemplate) bean;
            if (template.getProducer() != null) {
                installer.install(bean(name), hooks -> hooks.install(template.getProducer()));
            }
            if (template.getConsumer() != null) {
                installer.install("the consumer of " + bean(name), hooks -> hooks.install(template.getConsumer()));
            }
        }
        return bean;
    }

    /** A container makes its consumer when it is initialized, and starts it later. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DefaultRocketMQListenerContainer) {
            DefaultRocketMQListenerContainer container = (DefaultRocketMQListenerContainer) bean;
            installer.install("the listener of the group '" + container.getConsumerGroup() + "'", hooks -> {
                hooks.install(container.getConsumer());
                OneByOne.applyTo(container, hooks);
            });
        }
        return bean;
    }
}
