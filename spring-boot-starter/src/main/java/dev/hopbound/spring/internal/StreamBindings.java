package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.PrivateFields.field;
import static java.util.Objects.requireNonNull;

import dev.hopbound.rocketmq.RocketMqTracing;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.cloud.stream.binder.AbstractMessageChannelBinder;
import org.springframework.cloud.stream.binder.Binding;
import org.springframework.cloud.stream.binder.BindingCreatedEvent;
import org.springframework.cloud.stream.binder.DefaultBinderFactory;
import org.springframework.cloud.stream.binder.ExtendedConsumerProperties;
import org.springframework.cloud.stream.config.ConsumerEndpointCustomizer;
import org.springframework.cloud.stream.config.ProducerMessageHandlerCustomizer;
import org.springframework.cloud.stream.provisioning.ProducerDestination;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.integration.core.MessageProducer;
import org.springframework.messaging.MessageHandler;
import org.springframework.util.ClassUtils;

/**
 * Installs the hooks on the clients of Spring Cloud Stream's RocketMQ binder.
 *
 * <p>An endpoint makes its client and starts it right after the customizers have run, with no callback in between. It
 * does read its own settings in between, so it is given settings that install the hooks when they are read. Should a
 * binder differ, its bindings run as they would have, with a warning.
 */
final class StreamBindings implements DefaultBinderFactory.Listener {
    static final String BINDER = "com.alibaba.cloud.stream.binder.rocketmq.RocketMQMessageChannelBinder";

    private static final Logger logger = Logger.getLogger(StreamBindings.class.getName());
    private static final String PRODUCER = "defaultMQProducer";
    private static final String CONSUMER = "pushConsumer";

    private final HookInstaller<RocketMqTracing> installer;

    StreamBindings(HookInstaller<RocketMqTracing> installer) {
        this.installer = installer;
    }

    @Override
    public void afterBinderContextInitialized(String name, ConfigurableApplicationContext binderContext) {
        Class<?> type = ClassUtils.resolveClassName(BINDER, StreamBindings.class.getClassLoader());
        for (Object binder : binderContext.getBeansOfType(type).values()) {
            binderContext.addApplicationListener(event -> {
                if (event instanceof BindingCreatedEvent) {
                    report((Binding<?>) event.getSource());
                }
            });
            attempt(() -> customize((AbstractMessageChannelBinder<?, ?, ?>) binder));
        }
    }

    @SuppressWarnings("unchecked")
    private void customize(AbstractMessageChannelBinder<?, ?, ?> binder) {
        RocketMqTracing tracing = requireNonNull(installer.tracing());
        ProducerMessageHandlerCustomizer<MessageHandler> ofHandlers =
                (ProducerMessageHandlerCustomizer<MessageHandler>) requireNonNull(field(binder, "handlerCustomizer"));
        ConsumerEndpointCustomizer<MessageProducer> ofEndpoints =
                (ConsumerEndpointCustomizer<MessageProducer>) requireNonNull(field(binder, "consumerCustomizer"));
        binder.setProducerMessageHandlerCustomizer((handler, destination) -> {
            ofHandlers.configure(handler, destination);
            attempt(() -> watchDestination(handler, new Trigger(handler, PRODUCER, tracing)));
        });
        binder.setConsumerEndpointCustomizer((endpoint, destination, group) -> {
            ofEndpoints.configure(endpoint, destination, group);
            attempt(() -> watchProperties(endpoint, new Trigger(endpoint, CONSUMER, tracing)));
            attempt(() -> ReactiveInput.watch(endpoint.getOutputChannel()));
        });
    }

    private static void watchDestination(Object handler, Trigger trigger) {
        ProducerDestination actual = (ProducerDestination) requireNonNull(field(handler, "destination"));
        new DirectFieldAccessor(handler).setPropertyValue("destination", new ProducerDestination() {
            @Override
            public String getName() {
                trigger.fire();
                return actual.getName();
            }

            @Override
            public String getNameForPartition(int partition) {
                return actual.getNameForPartition(partition);
            }
        });
    }

    private static void watchProperties(Object endpoint, Trigger trigger) {
        String name = "extendedConsumerProperties";
        ExtendedConsumerProperties<?> actual = (ExtendedConsumerProperties<?>) requireNonNull(field(endpoint, name));
        ExtendedConsumerProperties<Object> watched = new ExtendedConsumerProperties<Object>(actual.getExtension()) {
            @Override
            public Object getExtension() {
                trigger.fire();
                return super.getExtension();
            }
        };
        BeanUtils.copyProperties(actual, watched);
        new DirectFieldAccessor(endpoint).setPropertyValue(name, watched);
    }

    /** Installing again does nothing to a client that has the hooks, and is refused by one that started without. */
    private void report(Binding<?> binding) {
        String what = "the binding to '" + binding.getName() + "'";
        Object endpoint = field(binding, "lifecycle");
        if (endpoint != null && endpoint.getClass().getSimpleName().equals("RocketMQMessageSource")) {
            // PolledSources has seen to it, and reported it.
            return;
        }
        Object producer = endpoint == null ? null : field(endpoint, PRODUCER);
        Object client = producer != null || endpoint == null ? producer : field(endpoint, CONSUMER);
        installer.install(
                (producer != null ? "the producer of " : "the consumer of ") + what, hooks -> install(hooks, client));
    }

    private static void install(RocketMqTracing tracing, @Nullable Object client) {
        if (client instanceof DefaultMQProducer) {
            tracing.install((DefaultMQProducer) client);
        } else if (client instanceof DefaultMQPushConsumer) {
            tracing.install((DefaultMQPushConsumer) client);
        } else {
            throw new IllegalStateException(
                    "It is disabled, or this version of the binder keeps its client elsewhere.");
        }
    }

    /** {@link #report} warns of each binding that is left without hooks. */
    private static void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | LinkageError e) {
            logger.log(Level.FINE, "Could not reach into the binder", e);
        }
    }

    /** Installs the hooks the first time that it finds the endpoint's client there. */
    private static final class Trigger {
        private final Object endpoint;
        private final String clientField;
        private final RocketMqTracing tracing;
        private volatile boolean done;

        Trigger(Object endpoint, String clientField, RocketMqTracing tracing) {
            this.endpoint = endpoint;
            this.clientField = clientField;
            this.tracing = tracing;
            this.done = !new DirectFieldAccessor(endpoint).isReadableProperty(clientField);
        }

        void fire() {
            Object client = done ? null : field(endpoint, clientField);
            if (client != null) {
                done = true;
                attempt(() -> install(tracing, client));
            }
        }
    }
}
