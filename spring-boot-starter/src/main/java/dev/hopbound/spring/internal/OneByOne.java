package dev.hopbound.spring.internal;

import dev.hopbound.rocketmq.ProcessScope;
import dev.hopbound.rocketmq.RocketMqTracing;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListener;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer;
import org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer.DefaultMessageListenerConcurrently;
import org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer.DefaultMessageListenerOrderly;

/**
 * Runs each message of a container's list under its own chain. The container hands them to the application one at a
 * time and stops at the first failure, so nothing else changes.
 */
final class OneByOne {
    private final String group;
    private final RocketMqTracing tracing;

    private OneByOne(String group, RocketMqTracing tracing) {
        this.group = group;
        this.tracing = tracing;
    }

    static void applyTo(DefaultRocketMQListenerContainer container, RocketMqTracing tracing) {
        DefaultMQPushConsumer consumer = container.getConsumer();
        if (consumer.getConsumeMessageBatchMaxSize() > 1) {
            consumer.setMessageListener(
                    new OneByOne(container.getConsumerGroup(), tracing).wrap(consumer.getMessageListener()));
        }
    }

    /** A listener that the application put in the container's place wants the whole list. */
    private MessageListener wrap(MessageListener listener) {
        if (listener instanceof DefaultMessageListenerConcurrently) {
            return (MessageListenerConcurrently) (messages, context) -> each(
                    messages,
                    ConsumeConcurrentlyStatus.CONSUME_SUCCESS,
                    one -> ((MessageListenerConcurrently) listener).consumeMessage(one, context));
        }
        if (listener instanceof DefaultMessageListenerOrderly) {
            return (MessageListenerOrderly) (messages, context) -> each(
                    messages,
                    ConsumeOrderlyStatus.SUCCESS,
                    one -> ((MessageListenerOrderly) listener).consumeMessage(one, context));
        }
        return listener;
    }

    private <S extends Enum<S>> S each(List<MessageExt> messages, S success, Function<List<MessageExt>, S> listener) {
        for (MessageExt message : messages) {
            try (ProcessScope scope = tracing.process(group, message)) {
                S status;
                try {
                    status = listener.apply(Collections.singletonList(message));
                } catch (RuntimeException | Error e) {
                    scope.fail(e);
                    throw e;
                }
                if (status != success) {
                    // The container has logged what the application threw, and answers with a status alone.
                    scope.failWithStatus(status.name());
                    return status;
                }
            }
        }
        return success;
    }
}
