package dev.hopbound.spring.internal;

import dev.hopbound.rocketmq.RocketMqTracing;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/** Installs the hooks on each client between its creation and its start. */
final class HookInstaller implements BeanPostProcessor, Ordered {
    private static final Logger logger = Logger.getLogger(HookInstaller.class.getName());

    /** Looked up late, or the SDK's beans would be made before the other post-processors are there. */
    private final ObjectProvider<RocketMqTracing> tracing;

    HookInstaller(ObjectProvider<RocketMqTracing> tracing) {
        this.tracing = tracing;
    }

    /** Ahead of rocketmq-spring's post-processor, which makes the listener containers. */
    @Override
    public int getOrder() {
        return 0;
    }

    /** A template starts its producer when it is initialized, and so does a client with an init method. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        Object client = bean instanceof RocketMQTemplate ? ((RocketMQTemplate) bean).getProducer() : bean;
        if (client instanceof DefaultMQProducer) {
            install(name, hooks -> hooks.install((DefaultMQProducer) client));
        } else if (client instanceof DefaultMQPushConsumer) {
            install(name, hooks -> hooks.install((DefaultMQPushConsumer) client));
        }
        return bean;
    }

    /** A container makes its consumer when it is initialized, and starts it later. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DefaultRocketMQListenerContainer) {
            DefaultRocketMQListenerContainer container = (DefaultRocketMQListenerContainer) bean;
            install(name, hooks -> {
                hooks.install(container.getConsumer());
                OneByOne.applyTo(container, hooks);
            });
        }
        return bean;
    }

    private void install(String name, Consumer<RocketMqTracing> installation) {
        RocketMqTracing hooks = tracing.getObject();
        try {
            installation.accept(hooks);
        } catch (IllegalStateException refused) {
            // The application started the client or gave it hooks itself. It ran before, so it must still run.
            logger.log(Level.WARNING, "Hopbound leaves the bean ''{0}'' as it is: {1}", new Object[] {
                name, refused.getMessage()
            });
        }
    }
}
