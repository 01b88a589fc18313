package dev.hopbound.plugin;

import static org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
import static org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus.RECONSUME_LATER;

import dev.hopbound.broker.Wait;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageRequestMode;

/** A consumer that knows nothing of Hopbound, and what it has been given. */
final class LegacyConsumer {
    final DefaultMQPushConsumer client;
    final List<MessageExt> deliveries = new CopyOnWriteArrayList<>();

    private final Site site;
    private final String topic;

    LegacyConsumer(Site site, String topic) throws Exception {
        this.site = site;
        this.topic = topic;
        client = site.consumer(topic);
    }

    /** Sends each message on to another topic with one more level, and fails if the broker refuses that. */
    LegacyConsumer resendingTo(String next) throws Exception {
        return start(message -> site.accepts(Messages.with(next, Messages.PATH_KEY, Messages.pathOf(message) + ".1")));
    }

    /** Adds so many levels that the client itself refuses the batch, if the message was at the limit. */
    LegacyConsumer resendingInABatchTo(String next) throws Exception {
        return start(message -> {
            String path = Messages.pathOf(message) + "." + Messages.path(200);
            return site.producer.send(Arrays.asList(Messages.with(next, Messages.PATH_KEY, path))) != null;
        });
    }

    /** Fails on each delivery, and gives up after one retry. */
    LegacyConsumer failing() throws Exception {
        client.setMaxReconsumeTimes(1);
        return start(message -> false);
    }

    LegacyConsumer failingInOrder() throws Exception {
        client.setMaxReconsumeTimes(1);
        client.setSuspendCurrentQueueTimeMillis(200);
        client.registerMessageListener((MessageListenerOrderly) (messages, context) -> {
            deliveries.addAll(messages);
            return ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT;
        });
        client.start();
        return this;
    }

    @SuppressWarnings("deprecation") // The client has no other way to its insides.
    LegacyConsumer poppingAndFailingOnce() throws Exception {
        site.admin()
                .setMessageRequestMode(
                        site.broker.address(),
                        topic,
                        client.getConsumerGroup(),
                        MessageRequestMode.POP,
                        0,
                        Site.TIMEOUT_MILLIS);
        client.setClientRebalance(false);
        // A retry would wait ten seconds or more, and there is no setting for it.
        Object insides = client.getDefaultMQPushConsumerImpl();
        Field delays = insides.getClass().getDeclaredField("popDelayLevel");
        delays.setAccessible(true);
        Arrays.fill((int[]) delays.get(insides), 1);
        return start(message -> message.getReconsumeTimes() > 0);
    }

    String deadLetterTopic() {
        return "%DLQ%" + client.getConsumerGroup();
    }

    void awaitDeliveries(int count) throws InterruptedException {
        Wait.until(count + " deliveries from " + topic, () -> deliveries.size() >= count);
    }

    void awaitOffsetPastTheFirstMessage() throws InterruptedException {
        Wait.until("the offset of " + topic + " to move", () -> offset() > 0);
    }

    long offset() {
        return site.broker.committedOffset(client.getConsumerGroup(), topic, 0);
    }

    LegacyConsumer start(Handler handler) throws Exception {
        client.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            try {
                return handler.succeeds(messages.get(0)) ? CONSUME_SUCCESS : RECONSUME_LATER;
            } catch (Exception e) {
                return RECONSUME_LATER;
            } finally {
                deliveries.addAll(messages);
            }
        });
        client.start();
        return this;
    }

    interface Handler {
        boolean succeeds(MessageExt message) throws Exception;
    }
}
