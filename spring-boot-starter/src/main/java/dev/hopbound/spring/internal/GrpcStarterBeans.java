package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.HookInstaller.bean;
import static dev.hopbound.spring.internal.PrivateFields.field;

import dev.hopbound.rocketmq.GrpcTracing;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.UnaryOperator;
import org.apache.rocketmq.client.annotation.ExtConsumerResetConfiguration;
import org.apache.rocketmq.client.annotation.ExtProducerResetConfiguration;
import org.apache.rocketmq.client.apis.consumer.MessageListener;
import org.apache.rocketmq.client.apis.consumer.PushConsumerBuilder;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumerBuilder;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.apis.producer.ProducerBuilder;
import org.apache.rocketmq.client.core.RocketMQClientTemplate;
import org.apache.rocketmq.client.support.DefaultListenerContainer;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/** Wraps the clients inside the beans of RocketMQ's starter for the gRPC client. */
final class GrpcStarterBeans implements BeanPostProcessor, Ordered, SmartInitializingSingleton {
    private final ListableBeanFactory beans;
    private final HookInstaller<GrpcTracing> installer;

    GrpcStarterBeans(ListableBeanFactory beans) {
        this.beans = beans;
        this.installer = GrpcClientBeans.installer(beans);
    }

    /** Ahead of RocketMQ's post-processor, which makes the listener containers. */
    @Override
    public int getOrder() {
        return 0;
    }

    /** A container has a builder once it is initialized, and builds its consumer when it starts. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof RocketMQClientTemplate) {
            wrapClientsOf(name, bean);
        } else if (bean instanceof DefaultListenerContainer) {
            DefaultListenerContainer container = (DefaultListenerContainer) bean;
            String group = container.getConsumerGroup();
            installer.install("the listener of the group '" + group + "'", tracing -> {
                PushConsumerBuilder builder = container.getPushConsumerBuilder();
                builder.setMessageListener(tracing.wrap(group, listenerOf(builder)));
            });
        }
        return bean;
    }

    /** Extended templates get their clients in this same callback of an earlier bean. */
    @Override
    public void afterSingletonsInstantiated() {
        beans.getBeansWithAnnotation(ExtProducerResetConfiguration.class).forEach(this::wrapClientsOf);
        beans.getBeansWithAnnotation(ExtConsumerResetConfiguration.class).forEach(this::wrapClientsOf);
    }

    /** A template builds a client on first use, which connects. So builders are wrapped, and its getters are avoided. */
    private void wrapClientsOf(String name, Object bean) {
        if (!(bean instanceof RocketMQClientTemplate) || ScopedProxyUtils.isScopedTarget(name)) {
            return;
        }
        RocketMQClientTemplate template = (RocketMQClientTemplate) bean;
        ProducerBuilder producers = template.getProducerBuilder();
        SimpleConsumerBuilder consumers = template.getSimpleConsumerBuilder();
        Object producer = field(template, "producer");
        Object consumer = field(template, "simpleConsumer");
        if (producers == null && consumers == null && producer == null && consumer == null) {
            return;
        }
        installer.install(bean(name), tracing -> {
            UnaryOperator<Object> wrap = client -> client instanceof Producer
                    ? tracing.wrap((Producer) client)
                    : tracing.wrap((SimpleConsumer) client);
            if (producers != null) {
                template.setProducerBuilder(WrappingBuilder.of(ProducerBuilder.class, producers, wrap));
            }
            if (consumers != null) {
                template.setSimpleConsumerBuilder(WrappingBuilder.of(SimpleConsumerBuilder.class, consumers, wrap));
            }
            if (producer != null) {
                template.setProducer(tracing.wrap((Producer) producer));
            }
            if (consumer != null) {
                template.setSimpleConsumer(tracing.wrap((SimpleConsumer) consumer));
            }
        });
    }

    /** It need not be the container's: the application's {@code prepareStart} may have set another. */
    private static MessageListener listenerOf(PushConsumerBuilder builder) {
        Object listener = field(builder, "messageListener");
        if (listener instanceof MessageListener) {
            return (MessageListener) listener;
        }
        throw new IllegalStateException("Its builder does not show its listener. Pass that through GrpcTracing.wrap.");
    }

    /** A proxy, since the builders gain methods between releases. Wrapping a client twice does nothing. */
    private static final class WrappingBuilder implements InvocationHandler {
        private final Object builder;
        private final UnaryOperator<Object> wrap;

        private WrappingBuilder(Object builder, UnaryOperator<Object> wrap) {
            this.builder = builder;
            this.wrap = wrap;
        }

        static <B> B of(Class<B> type, B builder, UnaryOperator<Object> wrap) {
            return type.cast(Proxy.newProxyInstance(
                    type.getClassLoader(), new Class<?>[] {type}, new WrappingBuilder(builder, wrap)));
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws Throwable {
            Object[] arguments = given != null ? given : new Object[0];
            if (method.getName().equals("equals")) {
                return arguments[0] == proxy;
            }
            Object result = AopUtils.invokeJoinpointUsingReflection(builder, method, arguments);
            if (result == builder) {
                return proxy;
            }
            return result instanceof Producer || result instanceof SimpleConsumer ? wrap.apply(result) : result;
        }
    }
}
