package dev.hopbound.rocketmq.broker;

import java.lang.reflect.Field;
import java.util.Arrays;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.MessageRequestMode;

/** Switches a consumer to pop. A class of its own, as it cannot be loaded with RocketMQ 4. */
public final class Pop {
    private Pop() {}

    @SuppressWarnings("deprecation") // The client has no other way to its insides.
    public static void enable(DefaultMQPushConsumer consumer, String topic, DefaultMQProducer admin) throws Exception {
        MQClientInstance client = admin.getDefaultMQProducerImpl().getMqClientFactory();
        client.updateTopicRouteInfoFromNameServer(topic);
        String broker = client.findBrokerAddressInPublish(
                admin.fetchPublishMessageQueues(topic).get(0).getBrokerName());
        client.getMQClientAPIImpl()
                .setMessageRequestMode(broker, topic, consumer.getConsumerGroup(), MessageRequestMode.POP, 0, 20_000);
        consumer.setClientRebalance(false);
        // On a busy machine a message must not come back while it waits for its listener.
        consumer.setPopInvisibleTime(300_000);

        // A retry would wait ten seconds or more, and there is no setting for it.
        Object insides = consumer.getDefaultMQPushConsumerImpl();
        Field delays = insides.getClass().getDeclaredField("popDelayLevel");
        delays.setAccessible(true);
        Arrays.fill((int[]) delays.get(insides), 1);
    }
}
