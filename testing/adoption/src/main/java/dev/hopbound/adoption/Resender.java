package dev.hopbound.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Locale;
import java.util.function.BiConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * The service that adopts Hopbound. It resends each message with all its properties, counting the body down to zero,
 * and fails on any other body. Its argument, if any, names a project's class that is given the clients before they
 * start.
 */
public final class Resender {
    /** A message with this property gains a character in each round. */
    public static final String GROWING = "history";

    private Resender() {}

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        String topic = System.getProperty("topic");
        DefaultMQProducer producer = new DefaultMQProducer(topic);
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(topic);
        producer.setNamesrvAddr(System.getProperty("rocketmq.name-server"));
        producer.setSendMsgTimeout(30_000);
        consumer.setNamesrvAddr(producer.getNamesrvAddr());
        consumer.subscribe(topic, "*");
        consumer.registerMessageListener(
                (MessageListenerConcurrently) (messages, context) -> resend(messages.get(0), producer));
        for (String adoption : args) {
            BiConsumer<DefaultMQProducer, DefaultMQPushConsumer> adopt = Class.forName(adoption)
                    .asSubclass(BiConsumer.class)
                    .getConstructor()
                    .newInstance();
            adopt.accept(producer, consumer);
        }
        producer.start();
        consumer.start();
    }

    private static ConsumeConcurrentlyStatus resend(MessageExt message, DefaultMQProducer producer) {
        try {
            int left = Integer.parseInt(new String(message.getBody(), UTF_8));
            if (left > 0) {
                Message next = new Message(
                        message.getTopic(),
                        String.format(Locale.ROOT, "%03d", left - 1).getBytes(UTF_8));
                MessageAccessor.setProperties(next, new HashMap<>(message.getProperties()));
                next.getProperties().computeIfPresent(GROWING, (key, value) -> value + '+');
                producer.send(next);
            }
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        } catch (Exception e) {
            System.out.println("Failed on attempt " + (message.getReconsumeTimes() + 1) + ": " + e);
            return ConsumeConcurrentlyStatus.RECONSUME_LATER;
        }
    }
}
