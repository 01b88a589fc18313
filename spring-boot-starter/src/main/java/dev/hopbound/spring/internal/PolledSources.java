package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.PrivateFields.field;
import static java.util.Objects.requireNonNull;

import dev.hopbound.rocketmq.ProcessScope;
import dev.hopbound.rocketmq.RocketMqTracing;
import java.util.concurrent.atomic.AtomicReference;
import org.aopalliance.intercept.MethodInterceptor;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.common.message.MessageExt;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cloud.stream.binder.DefaultPollableMessageSource;
import org.springframework.integration.StaticMessageHeaderAccessor;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHandler;

/**
 * Runs the handler that is given to a Spring Cloud Stream source's {@code poll} under its message's chain. The source
 * has no callback after the handler, so its bean becomes a proxy of the same class.
 */
final class PolledSources implements BeanPostProcessor {
    private final HookInstaller<RocketMqTracing> installer;

    PolledSources(HookInstaller<RocketMqTracing> installer) {
        this.installer = installer;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        AtomicReference<Object> result = new AtomicReference<>(bean);
        if (bean instanceof DefaultPollableMessageSource) {
            installer.install("the polled source '" + name + "'", tracing -> result.set(proxyOf(bean, tracing)));
        }
        return requireNonNull(result.get());
    }

    private static Object proxyOf(Object bean, RocketMqTracing tracing) {
        ProxyFactory proxy = new ProxyFactory(bean);
        proxy.setProxyTargetClass(true);
        proxy.addAdvice((MethodInterceptor) call -> {
            Object[] arguments = call.getArguments();
            if (call.getMethod().getName().equals("poll") && arguments[0] instanceof MessageHandler) {
                MessageHandler handler = (MessageHandler) arguments[0];
                arguments[0] = (MessageHandler) message -> handle(message, handler, tracing);
            }
            return call.proceed();
        });
        return proxy.getProxy();
    }

    /** RocketMQ's binder leaves the pulled message in the callback that acknowledges it. Another binder's has none. */
    private static void handle(Message<?> message, MessageHandler handler, RocketMqTracing tracing) {
        Object callback = StaticMessageHeaderAccessor.getAcknowledgmentCallback(message);
        Object pulled = callback == null ? null : field(callback, "messageExt");
        Object consumer = callback == null ? null : field(callback, "consumer");
        if (!(pulled instanceof MessageExt && consumer instanceof DefaultLitePullConsumer)) {
            handler.handleMessage(message);
            return;
        }
        String group = ((DefaultLitePullConsumer) consumer).getConsumerGroup();
        try (ProcessScope scope = tracing.process(group, (MessageExt) pulled)) {
            try {
                handler.handleMessage(message);
            } catch (RuntimeException | Error e) {
                scope.fail(e);
                throw e;
            }
        }
    }
}
