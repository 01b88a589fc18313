package dev.hopbound.rocketmq.broker;

import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.message.MessageExt;

/** The ways in which a push consumer calls its listener. */
public enum Listening {
    CONCURRENT,
    ORDERLY,
    POP;

    /** A listener that returns whether it succeeded. */
    public interface Listener {
        boolean onMessages(List<MessageExt> messages) throws Exception;
    }

    public void register(DefaultMQPushConsumer consumer, Listener listener) {
        if (this == ORDERLY) {
            consumer.setSuspendCurrentQueueTimeMillis(10);
            consumer.registerMessageListener((MessageListenerOrderly) (messages, context) -> call(listener, messages)
                    ? ConsumeOrderlyStatus.SUCCESS
                    : ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT);
        } else {
            consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
                context.setDelayLevelWhenNextConsume(1);
                return call(listener, messages)
                        ? ConsumeConcurrentlyStatus.CONSUME_SUCCESS
                        : ConsumeConcurrentlyStatus.RECONSUME_LATER;
            });
        }
    }

    private static boolean call(Listener listener, List<MessageExt> messages) {
        try {
            return listener.onMessages(messages);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
