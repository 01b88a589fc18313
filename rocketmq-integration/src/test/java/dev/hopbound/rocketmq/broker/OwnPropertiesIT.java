package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.alibaba.fastjson2.JSON;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Scope;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A property is the application's unless its value shows otherwise, whatever its name. */
class OwnPropertiesIT extends BrokerScenario {
    private static final String JSON = "{\"pieces\": 2}";

    static Stream<Arguments> properties() {
        return Stream.of(
                arguments("baggage", JSON),
                arguments("baggage", "[" + Messages.repeat(JSON + ",", 40) + JSON + "]"),
                arguments("baggage", Messages.repeat("trunk ", 2_000)),
                arguments("Baggage", "2 suitcases"),
                arguments("TraceParent", "unknown"),
                arguments("rpcId", "42"),
                arguments("rpcId", "1"),
                arguments("rpcId", "1.2.3"),
                arguments("RPCID", "20240101.17"),
                arguments("rpcId", "getUser"),
                arguments("ORIGIN_GROUP", "billing"),
                arguments("TRANSACTION_CHECK_TIMES", "7"));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("properties")
    void itReachesTheListenerThoughThereIsBaggageToWrite(String key, String value) throws Exception {
        Message message = Messages.plain(topic, "hello");
        message.getProperties().put(key, value);
        DefaultMQProducer producer = tracedProducer();

        try (Scope scope = Baggage.builder().put("user", "a").build().makeCurrent()) {
            producer.send(message);
        }
        tracedConsumer(Listening.CONCURRENT, Seen.into(seen));

        assertThat(message.getProperties()).containsEntry(key, value);
        assertThat(onlyStored().getProperties()).containsEntry(key, value).containsKey("traceparent");
        assertThat(seen.first().properties).containsEntry(key, value);
    }

    @ParameterizedTest
    @EnumSource(Resend.class)
    void aDeadLetterThatIsParkedKeepsTheRetryTopicThatItWasGiven(Resend resend) throws Exception {
        String parked = newTopic();
        DefaultMQProducer producer = tracedProducer();
        producer.send(Messages.plain(topic, "poison"));

        tracedConsumer(Listening.CONCURRENT, messages -> {
            MessageExt consumed = messages.get(0);
            if (consumed.getReconsumeTimes() == 0) {
                return false;
            }
            Message letter = resend.of(consumed, consumed.getBody());
            MessageAccessor.putProperty(letter, MessageConst.PROPERTY_RETRY_TOPIC, consumed.getTopic());
            letter.setTopic(parked);
            return producer.send(letter).getSendStatus() == SendStatus.SEND_OK;
        });

        assertThat(stored(parked, 1).get(0).getProperties()).containsEntry("RETRY_TOPIC", topic);
    }

    @Test
    void aNewMessageKeepsTheRetryTopicThatItWasGiven() throws Exception {
        Message letter = Messages.plain(topic, "parked");
        MessageAccessor.putProperty(letter, MessageConst.PROPERTY_RETRY_TOPIC, "orders");

        tracedProducer().send(letter);

        assertThat(onlyStored().getProperties()).containsEntry("RETRY_TOPIC", "orders");
    }

    @ParameterizedTest
    @EnumSource(RoundTrip.class)
    void aCompactedMessageCanBeSerializedAsWithoutHopbound(RoundTrip serializer) throws Exception {
        Message untraced = Messages.legacy(topic, "untraced", 1_000, true);
        untracedProducer().send(untraced);
        Inbox<MessageExt> delivered = new Inbox<>();
        tracedConsumer(Listening.CONCURRENT, messages -> {
            messages.forEach(delivered::add);
            return true;
        });
        Message prepared = tracing.prepare(Messages.legacy(topic, "prepared", 1_000, true));

        for (Message message : Arrays.asList(prepared, delivered.first())) {
            Messages.assertCompacted(message.getProperties());
            assertThat(message.getProperties()).hasSameClassAs(untraced.getProperties());
            // fastjson2 adds the name of any map's class to its entries.
            assertThat(serializer.of(message).getProperties())
                    .containsAllEntriesOf(message.getProperties())
                    .hasSameClassAs(serializer.of(untraced).getProperties());
        }
    }
}
