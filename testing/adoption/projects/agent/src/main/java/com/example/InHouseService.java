package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * Has no Hopbound, and keeps its clients to itself as an in-house wrapper does. It passes each message on in the way that
 * its body names, to a topic with that name as a suffix, and fails once on any other body.
 */
public final class InHouseService {
    private static final String TOPIC = System.getProperty("topic");

    private final Sender sender = new Sender();
    private final DefaultMQProducer batcher = new DefaultMQProducer(TOPIC + "-batcher");
    private final BlockingQueue<Message> outbox = new LinkedBlockingQueue<>();

    private InHouseService() {}

    public static void main(String[] args) throws Exception {
        new InHouseService().run();
    }

    private void run() throws Exception {
        String nameServer = System.getProperty("rocketmq.name-server");
        sender.setNamesrvAddr(nameServer);
        sender.start();
        batcher.setNamesrvAddr(nameServer);
        batcher.setSendMsgTimeout(30_000);
        batcher.setAutoBatch(true);
        batcher.start();

        Pullers.start(nameServer, TOPIC, sender);

        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(TOPIC);
        consumer.setNamesrvAddr(nameServer);
        // A new group would skip a message that arrives just as it takes the queue.
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(TOPIC, "*");
        consumer.subscribe(TOPIC + "-watched", "*");
        consumer.subscribe(TOPIC + "-guarded", "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            try {
                passOn(messages.get(0));
                return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
            } catch (Exception e) {
                System.out.println("Failed: " + e);
                return ConsumeConcurrentlyStatus.RECONSUME_LATER;
            }
        });
        consumer.start();
        while (true) {
            sender.send(outbox.take());
        }
    }

    @SuppressWarnings("deprecation")
    private void passOn(MessageExt message) throws Exception {
        String way = new String(message.getBody(), UTF_8);
        String topic = TOPIC + "-" + way;
        Message copy = Resends.copy(message, topic, 0);
        switch (way) {
            case "outbox":
                outbox.add(copy);
                break;
            case "batch":
                sender.send(Arrays.asList(new Message(topic, Resends.body(0)), new Message(topic, Resends.body(0))));
                break;
            case "async":
                SenderPool pool = (SenderPool) sender.getDefaultMQProducerImpl().getAsyncSenderExecutor();
                copy.putUserProperty("samePool", String.valueOf(pool == sender.pool));
                Resends.async(sender, copy);
                break;
            case "gathered":
                Resends.async(batcher, new Message(topic, Resends.body(0)));
                break;
            case "full":
                Message full = new Message(topic, Resends.body(0));
                full.putUserProperty("filler", new String(new char[32_600]).replace('\0', 'x'));
                sender.send(full);
                break;
            case "nested":
                nested(copy);
                break;
            case "observed":
                sender.send(copy);
                break;
            default:
                if (message.getReconsumeTimes() == 0) {
                    throw new IllegalArgumentException(way);
                }
        }
    }

    /** The agent is told to give this method a span. */
    private void nested(Message copy) throws Exception {
        sender.send(copy);
    }

    private static final class Sender extends DefaultMQProducer {
        final SenderPool pool = new SenderPool();

        Sender() {
            super(TOPIC);
        }

        @Override
        public void start() throws MQClientException {
            setSendMsgTimeout(30_000);
            setAsyncSenderExecutor(pool);
            super.start();
        }
    }

    /** A class that the application casts to. */
    public static final class SenderPool extends ThreadPoolExecutor {
        SenderPool() {
            super(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        }
    }
}
