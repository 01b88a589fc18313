package com.example;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.PullResult;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;

/** Both kinds of pull consumer. Each passes the bodies of one topic on, in new messages. */
@SuppressWarnings("deprecation") // The older kind is still in use.
final class Pullers {
    private Pullers() {}

    static void start(String nameServer, String topic, DefaultMQProducer sender) throws Exception {
        DefaultLitePullConsumer lite = new DefaultLitePullConsumer(topic + "-lite");
        lite.setNamesrvAddr(nameServer);
        lite.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        lite.subscribe(topic + "-fetched", "*");
        lite.start();
        forward(lite::poll, sender, topic + "-polled");

        org.apache.rocketmq.client.consumer.DefaultMQPullConsumer older =
                new org.apache.rocketmq.client.consumer.DefaultMQPullConsumer(topic + "-older");
        older.setNamesrvAddr(nameServer);
        older.start();
        MessageQueue queue =
                older.fetchSubscribeMessageQueues(topic + "-fetched").iterator().next();
        long[] offset = {0};
        forward(
                () -> {
                    PullResult result = older.pullBlockIfNotFound(queue, "*", offset[0], 8);
                    offset[0] = result.getNextBeginOffset();
                    return result.getMsgFoundList() != null ? result.getMsgFoundList() : Collections.emptyList();
                },
                sender,
                topic + "-pulled");
    }

    private static void forward(Callable<List<MessageExt>> source, DefaultMQProducer sender, String topic) {
        new Thread(() -> {
                    while (true) {
                        try {
                            for (MessageExt message : source.call()) {
                                sender.send(new Message(topic, message.getBody()));
                            }
                        } catch (Exception e) {
                            System.out.println("Failed to pull or send: " + e);
                        }
                    }
                })
                .start();
    }
}
