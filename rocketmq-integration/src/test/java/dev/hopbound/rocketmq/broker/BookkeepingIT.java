package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.rocketmq.ProcessScope;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Copies every property of each kind of delivery into a new message, and compares what is stored with a fresh message.
 * A property that a RocketMQ version adds, and that Hopbound does not know, shows up here.
 */
class BookkeepingIT extends BrokerScenario {
    @ParameterizedTest
    @CsvSource({
        "CONCURRENT, NONE, 0",
        "CONCURRENT, LEVEL, 0",
        "CONCURRENT, TIMER, 0",
        "CONCURRENT, LEVEL, 2",
        "ORDERLY, NONE, 2",
        "POP, NONE, 0",
        "POP, NONE, 1"
    })
    void aCopyKeepsNothingButWhatTheApplicationSet(Listening how, Delay delay, int failures) throws Exception {
        delay.assumeSupported();
        DefaultMQProducer producer = tracedProducer();
        producer.send(delay.applyTo(Messages.plain(topic, "first")));
        tracedConsumer(how, Seen.into(seen, message -> message.getReconsumeTimes() >= failures));
        Map<String, String> delivered = seen.await(failures + 1).get(failures).properties;
        String copies = newTopic();
        Message copy = Messages.plain(copies, "again");
        copy.getProperties().putAll(delivered);

        producer.send(delay.applyTo(copy));

        assertThat(stored(copies, 1).get(0).getProperties().keySet())
                .as("stored after copying %s", delivered.keySet())
                .isEqualTo(onlyStored().getProperties().keySet());
    }

    @Test
    void aValueThatTheApplicationSetsOnACopyStays() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        producer.send(Delay.LEVEL.applyTo(Messages.plain(topic, "first")));
        tracedConsumer(Listening.CONCURRENT, Seen.into(seen));
        Message copy = Messages.plain(newTopic(), "again");
        copy.getProperties().putAll(seen.first().properties);
        copy.getProperties().remove("DELAY");
        copy.getProperties().put("REAL_TOPIC", topic);
        producer.send(copy);

        assertThat(stored(copy.getTopic(), 1).get(0).getProperties())
                .containsEntry("REAL_TOPIC", topic)
                .doesNotContainKeys("REAL_QID", "MAX_OFFSET");
    }

    @Test
    void aForwardedDeadLetterSaysWhereItCameFromAndAReplayDoesNot() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        producer.send(Messages.plain(topic, "poison"));
        consumer(Listening.CONCURRENT, consumer -> consumer.setMaxReconsumeTimes(0), messages -> false);
        MessageExt letter = stored("%DLQ%" + group, 1).get(0);
        letter.getProperties().put("MIN_OFFSET", "0");
        letter.getProperties().put("MAX_OFFSET", "1");
        letter.getProperties().remove("DELAY");
        String review = newTopic();
        try (ProcessScope scope = tracing.process("reviewers", letter)) {
            for (String target : Arrays.asList(review, topic)) {
                Message copy = Messages.plain(target, "poison");
                copy.getProperties().putAll(letter.getProperties());
                producer.send(copy);
            }
        }

        Map<String, String> forwarded = stored(review, 1).get(0).getProperties();
        assertThat(forwarded).containsEntry("RETRY_TOPIC", topic).doesNotContainKey("MAX_OFFSET");
        // A 4.7.0 broker gives a dead letter none.
        assertThat(forwarded.get("ORIGIN_MESSAGE_ID")).isEqualTo(letter.getProperty("ORIGIN_MESSAGE_ID"));
        assertThat(stored(topic, 2).get(1).getProperties()).doesNotContainKeys("RETRY_TOPIC", "ORIGIN_MESSAGE_ID");
    }

    @Test
    void aCopyInABatchKeepsTheClusterThatAReplyNeeds() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        producer.send(Messages.plain(topic, "request"));
        tracedConsumer(Listening.CONCURRENT, Seen.into(seen));
        Message copy = Messages.plain(newTopic(), "request");
        copy.getProperties().putAll(seen.first().properties);
        // A 4.7.0 broker does not store it.
        copy.getProperties().putIfAbsent("CLUSTER", "DefaultCluster");
        producer.send(Collections.singletonList(copy));

        assertThat(stored(copy.getTopic(), 1).get(0).getProperties())
                .containsEntry("CLUSTER", copy.getProperty("CLUSTER"));
    }

    @Test
    void theConsumerReadsItsBookkeepingWhileAnAsyncSendForwardsItsMessage() throws Exception {
        CompletableFuture<Void> inHook = new CompletableFuture<>();
        CompletableFuture<Void> read = new CompletableFuture<>();
        atEnd(() -> read.complete(null));
        DefaultMQProducer producer = producer(created -> {
            tracing.install(created);
            Mishaps.register(
                    created,
                    send -> {
                        inHook.complete(null);
                        read.join();
                    },
                    send -> {});
        });
        untracedProducer().send(Messages.plain(topic, "first"));
        String next = newTopic();
        tracedConsumer(Listening.CONCURRENT, messages -> {
            messages.get(0).setTopic(next);
            producer.send(messages.get(0), new Outcome());
            inHook.join();
            seen.add(new Seen(messages.get(0)));
            return read.complete(null);
        });

        assertThat(seen.first().properties).containsKey("MAX_OFFSET").doesNotContainKey("traceparent");
        assertThat(stored(next, 1).get(0).getProperties())
                .containsKey("traceparent")
                .doesNotContainKey("MAX_OFFSET");
    }

    @Test
    void aPopMessageThatWasResentItselfKeepsItsReceipt() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        producer.send(Messages.plain(topic, Loop.firstBody("chain")));
        Loop loop = new Loop(producer, Resend.CONSUMED_MESSAGE, Delay.NONE, 2);

        tracedConsumer(
                Listening.POP,
                messages -> loop.onMessages(messages) && Seen.into(seen).onMessages(messages));

        assertThat(seen.await(2))
                .allSatisfy(afterResend -> assertThat(afterResend.properties)
                        .as("what the client acknowledges with")
                        .containsKey("POP_CK"));
        assertThat(stored(topic, 2).get(1).getProperties()).doesNotContainKey("POP_CK");
    }
}
