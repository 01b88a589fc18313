package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import java.util.HashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * The clients of a service that resends in several ways, each on a topic of its own. A body is three digits for the
 * resends that are left, and then the name of its chain.
 */
public final class Rounds {
    public static final int PATIENCE_MILLIS = 30_000;

    /** Empty under the agent, whose extension installs the hooks. */
    public final Optional<RocketMqTracing> tracing = System.getProperty("otel.javaagent.extensions") != null
            ? Optional.empty()
            : Optional.of(RocketMqTracing.create(
                    AutoConfiguredOpenTelemetrySdk.initialize().getOpenTelemetrySdk()));

    private final DefaultMQProducer producer;

    public Rounds() throws MQClientException {
        producer = start(new DefaultMQProducer(topicOf("sync")));
    }

    public static String topicOf(String way) {
        return System.getProperty("topic") + "-" + way;
    }

    /** Returns the next message of a chain, with no properties, or none after the last. */
    public static Optional<Message> after(String topic, byte[] body) {
        String text = new String(body, UTF_8);
        int left = Integer.parseInt(text.substring(0, 3));
        String next = String.format(Locale.ROOT, "%03d", left - 1) + text.substring(3);
        return left == 0 ? Optional.empty() : Optional.of(new Message(topic, next.getBytes(UTF_8)));
    }

    public DefaultMQProducer start(DefaultMQProducer client) throws MQClientException {
        client.setSendMsgTimeout(PATIENCE_MILLIS);
        client.setMqClientApiTimeout(PATIENCE_MILLIS);
        tracing.ifPresent(hooks -> hooks.install(client));
        client.start();
        return client;
    }

    public DefaultMQPushConsumer listen(String way, Consumer<MessageExt> listener) throws MQClientException {
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(topicOf(way));
        consumer.setMqClientApiTimeout(PATIENCE_MILLIS);
        consumer.subscribe(topicOf(way), "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            listener.accept(messages.get(0));
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        tracing.ifPresent(hooks -> hooks.install(consumer));
        consumer.start();
        return consumer;
    }

    /** Only the current context can tie this send to its chain. */
    public void sendNew(MessageExt delivered) {
        after(delivered.getTopic(), delivered.getBody()).ifPresent(this::send);
    }

    public void sendCopy(MessageExt delivered) {
        after(delivered.getTopic(), delivered.getBody()).ifPresent(next -> {
            MessageAccessor.setProperties(next, new HashMap<>(delivered.getProperties()));
            send(next);
        });
    }

    public void send(Message message) {
        try {
            producer.send(message);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
