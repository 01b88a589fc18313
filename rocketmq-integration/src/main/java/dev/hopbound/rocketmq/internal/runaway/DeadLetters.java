package dev.hopbound.rocketmq.internal.runaway;

import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.core.Bookkeeping;
import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.Outcome;
import dev.hopbound.rocketmq.internal.core.Warnings;
import dev.hopbound.rocketmq.internal.core.WeakKeys;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.MessageQueueSelector;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;

/** Puts runaway messages into one push consumer's dead-letter queue. */
public final class DeadLetters {
    /** RocketMQ's default for a concurrent consumer. An orderly one would retry for ever. */
    private static final int MAX_RETRIES = 16;

    /**
     * With a selector, the client does not try again. Its first attempt takes the retry counts off the message, so a
     * second one would end in the retry queue.
     */
    private static final MessageQueueSelector ONE_ATTEMPT =
            (queues, message, unused) -> queues.get(ThreadLocalRandom.current().nextInt(queues.size()));

    /** An orderly consumer retries a list with the same objects, and none should be parked twice. */
    private final Set<MessageExt> parked = WeakKeys.set();

    private final DefaultMQPushConsumer consumer;
    private final Warnings warnings;

    public DeadLetters(DefaultMQPushConsumer consumer, Warnings warnings) {
        this.consumer = consumer;
        this.warnings = warnings;
    }

    /** Returns whether the broker has stored the dead letter. */
    @SuppressWarnings("deprecation") // There is no other way to the producer that has the consumer's credentials.
    public boolean park(MessageExt message, Runaway runaway, Delivery delivery) {
        if (parked.contains(message)) {
            return true;
        }
        try {
            // Every status means that the master has stored it.
            consumer.getDefaultMQPushConsumerImpl()
                    .getmQClientFactory()
                    .getDefaultMQProducer()
                    .send(deadLetterOf(message, runaway), ONE_ATTEMPT, null);
        } catch (Throwable e) {
            warnings.parkingFailed(runaway.destination.topic, isRetried(message, runaway), e);
            delivery.fail(Outcome.failure(e));
            return false;
        }
        parked.add(message);
        warnings.parked(runaway.destination.topic, consumer.getConsumerGroup());
        delivery.count(runaway.destination, Metric.DEAD_LETTERS, 1);
        return true;
    }

    /**
     * Returns whether a message that could not be parked is left for a retry. After its last one, a pop consumer would
     * drop it, and without a last one an ordered queue would stop. So then the listener must get it.
     */
    public boolean isRetried(MessageExt message, Runaway runaway) {
        if (runaway.storedAtLimit && message.getProperty("POP_CK") != null) {
            // The broker retries its own copy, which has no room for what a retry adds.
            return false;
        }
        int allowed = consumer.getMaxReconsumeTimes();
        return message.getReconsumeTimes() < (allowed < 0 ? MAX_RETRIES : Math.min(allowed, MAX_RETRIES));
    }

    /**
     * Returns a retry that has used up its attempts, which is how the client itself dead-letters an ordered message. The
     * broker then makes the queue if there is none. Its send-back request would not do, as that cannot add a property.
     */
    @SuppressWarnings("deprecation") // It is the namespace that every version has.
    private Message deadLetterOf(MessageExt message, Runaway runaway) throws Exception {
        Map<String, String> properties = new HashMap<>(message.getProperties());
        String originalId = properties.getOrDefault(MessageConst.PROPERTY_ORIGIN_MESSAGE_ID, message.getMsgId());
        Bookkeeping.removeStale(properties, message.getTopic(), null);
        properties.remove(MessageConst.PROPERTY_DELAY_TIME_LEVEL);
        properties.remove(MessageConst.PROPERTY_TRANSACTION_PREPARED);
        properties.put(MessageConst.PROPERTY_ORIGIN_MESSAGE_ID, originalId);
        properties.put(MessageConst.PROPERTY_RETRY_TOPIC, consumer.withNamespace(message.getTopic()));
        properties.put(MessageConst.PROPERTY_RECONSUME_TIME, Integer.toString(message.getReconsumeTimes() + 1));
        properties.put(MessageConst.PROPERTY_MAX_RECONSUME_TIMES, "0");
        properties.put(Bookkeeping.DEAD_LETTER_REASON, runaway.reason);
        properties.keySet().removeIf(FieldTable.PARKED_AT::equalsIgnoreCase);
        properties.keySet().removeIf(FieldTable.TALLY::equalsIgnoreCase);
        properties.put(FieldTable.PARKED_AT, Integer.toString(runaway.hops));

        Message letter = new Message(MixAll.getRetryTopic(consumer.getConsumerGroup()), plainBodyOf(message));
        letter.setFlag(message.getFlag());
        MessageAccessor.setProperties(letter, properties);
        return letter;
    }

    /** A producer sets the flag of compression only on a body that it has compressed itself, so it needs the plain one. */
    private byte[] plainBodyOf(MessageExt message) throws Exception {
        if (!leavesBodiesCompressed()) {
            return message.getBody();
        }
        MessageExt stored = new MessageExt(0, 0, message.getBornHost(), 0, message.getStoreHost(), null);
        stored.setTopic(message.getTopic());
        stored.setSysFlag(message.getSysFlag());
        stored.setBody(message.getBody());
        return MessageDecoder.decode(ByteBuffer.wrap(MessageDecoder.encode(stored, false)))
                .getBody();
    }

    private boolean leavesBodiesCompressed() throws ReflectiveOperationException {
        try {
            return !(Boolean)
                    ClientConfig.class.getMethod("isDecodeDecompressBody").invoke(consumer);
        } catch (NoSuchMethodException beforeVersion5) {
            return false;
        }
    }
}
