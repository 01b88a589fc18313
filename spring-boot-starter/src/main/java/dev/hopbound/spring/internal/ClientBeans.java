package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.HookInstaller.bean;

import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.internal.StarterAccess;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.LitePullConsumer;
import org.apache.rocketmq.client.consumer.MQPullConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/** Installs the hooks on each bean that is a remoting client, between its creation and its init method. */
final class ClientBeans implements BeanPostProcessor, Ordered {
    private final HookInstaller<RocketMqTracing> installer;

    ClientBeans(BeanFactory beans) {
        this.installer = installer(beans);
    }

    static HookInstaller<RocketMqTracing> installer(BeanFactory beans) {
        return new HookInstaller<>(beans, Coverage.Client.REMOTING, RocketMqTracing.class);
    }

    /** Ahead of the post-processors with no order, which may make clients as they are set up. */
    @Override
    public int getOrder() {
        return 0;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof DefaultMQProducer) {
            installer.install(bean(name), hooks -> hooks.install((DefaultMQProducer) bean));
        } else if (bean instanceof DefaultMQPushConsumer) {
            installer.install(bean(name), hooks -> hooks.install((DefaultMQPushConsumer) bean));
        } else if (bean instanceof LitePullConsumer || bean instanceof MQPullConsumer) {
            installer.leaveAlone(bean(name), HookInstaller.PULLED);
        } else if (bean instanceof RocketMqTracing) {
            StarterAccess.get().markAsBean(bean);
        }
        return bean;
    }
}
