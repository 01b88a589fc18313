package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.HookInstaller.bean;

import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.internal.remoting.Installations;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/** Installs the hooks on each bean that is a remoting client, between its creation and its init method. */
final class ClientBeans implements BeanPostProcessor, Ordered, SmartInitializingSingleton {
    private final HookInstaller<RocketMqTracing> installer;

    /** The installations on producers, until all singletons exist. */
    private final List<Runnable> toRepeat = new CopyOnWriteArrayList<>();

    private volatile boolean starting = true;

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
    @SuppressWarnings("deprecation") // The older pull consumer is still in use.
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof DefaultMQProducer) {
            installer.install(bean(name), hooks -> install(hooks, (DefaultMQProducer) bean, name));
        } else if (bean instanceof DefaultMQPushConsumer) {
            installer.install(bean(name), hooks -> hooks.install((DefaultMQPushConsumer) bean));
        } else if (bean instanceof DefaultLitePullConsumer) {
            installer.install(bean(name), hooks -> hooks.install((DefaultLitePullConsumer) bean));
        } else if (bean instanceof org.apache.rocketmq.client.consumer.DefaultMQPullConsumer) {
            installer.install(
                    bean(name),
                    hooks -> hooks.install((org.apache.rocketmq.client.consumer.DefaultMQPullConsumer) bean));
        } else if (bean instanceof RocketMqTracing) {
            Installations.markAsBean(bean);
        }
        return bean;
    }

    /** Installing again takes up an async executor that another bean has given a producer meanwhile. */
    @Override
    public void afterSingletonsInstantiated() {
        starting = false;
        toRepeat.forEach(Runnable::run);
        toRepeat.clear();
    }

    private void install(RocketMqTracing hooks, DefaultMQProducer producer, String name) {
        hooks.install(producer);
        if (starting) {
            toRepeat.add(() -> installer.install(bean(name), same -> same.install(producer)));
        }
    }
}
