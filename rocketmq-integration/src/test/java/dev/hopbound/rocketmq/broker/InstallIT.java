package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.rocketmq.Mode;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;

/** Installing either works or says why not, and modes take effect on running clients. */
class InstallIT extends BrokerScenario {
    @Test
    void installingTwiceTracesOnce() throws Exception {
        Consumer<DefaultMQProducer> onProducer = tracing::install;
        Consumer<DefaultMQPushConsumer> onConsumer = tracing::install;
        DefaultMQProducer producer = producer(onProducer.andThen(onProducer));
        tracing.install(producer);

        producer.send(Messages.plain(topic, "hello"));
        consumer(Listening.CONCURRENT, onConsumer.andThen(onConsumer), Seen.into(seen));

        assertThat(telemetry.only(SpanKind.CONSUMER).getParentSpanId())
                .isEqualTo(telemetry.only(SpanKind.PRODUCER).getSpanId());
    }

    @Test
    void installingAfterStartIsRefusedAndLeavesTheClientsWorking() throws Exception {
        DefaultMQProducer producer = untracedProducer();
        DefaultMQPushConsumer consumer = consumer(Listening.CONCURRENT, created -> {}, Seen.into(seen));

        assertThatThrownBy(() -> tracing.install(producer))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("before the producer's start()");
        assertThatThrownBy(() -> tracing.install(consumer))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("before the consumer's start()");

        producer.send(Messages.plain(topic, "hello"));
        assertThat(seen.first().properties).doesNotContainKey("traceparent");
    }

    @Test
    void aProducerFollowsTheModeFromTheNextMessageOn() throws Exception {
        DefaultMQProducer producer = tracedProducer();

        for (Mode mode : Arrays.asList(Mode.OFF, Mode.OBSERVE, Mode.ENFORCE, Mode.OFF)) {
            tracing.setMode(mode);
            producer.send(Messages.legacy(topic, "hello", 1_000, true));
        }

        List<MessageExt> stored = stored(topic, 4);
        Messages.assertCarries(stored.get(2), telemetry.only(SpanKind.PRODUCER));
        Messages.assertCompacted(stored.remove(2).getProperties());
        stored.forEach(message -> assertUntouched(message.getProperties()));
        assertThat(LOG.warningsAbout(topic)).singleElement().asString().contains("observe mode");
    }

    @Test
    void aConsumerFollowsItsTopicsModeFromTheNextMessageOn() throws Exception {
        DefaultMQProducer producer = untracedProducer();
        tracedConsumer(Listening.CONCURRENT, Seen.into(seen));

        int sent = 0;
        for (Mode mode : Arrays.asList(Mode.OFF, Mode.OBSERVE, null)) {
            tracing.setMode(topic, mode);
            producer.send(Messages.legacy(topic, "hello", 1_000, true));
            seen.await(++sent);
        }

        List<Seen> deliveries = seen.all();
        assertUntouched(deliveries.get(0).properties);
        assertUntouched(deliveries.get(1).properties);
        Messages.assertCompacted(deliveries.get(2).properties);
        assertThat(telemetry.only(SpanKind.CONSUMER).getSpanContext())
                .isEqualTo(Telemetry.idsOf(deliveries.get(2).context));
    }

    @Test
    void aSpanEndsThoughItsTopicIsSwitchedOffMeanwhile() throws Exception {
        tracedProducer().send(Messages.plain(topic, "hello"));

        tracedConsumer(Listening.CONCURRENT, messages -> {
            tracing.setMode(Mode.OFF);
            return true;
        });

        assertThat(telemetry.only(SpanKind.CONSUMER).getStatus().getStatusCode())
                .isEqualTo(StatusCode.UNSET);
    }

    private void assertUntouched(Map<String, String> properties) {
        assertThat(properties)
                .containsAllEntriesOf(withoutWait(Messages.legacy(topic, "hello", 1_000, true)))
                .doesNotContainKey("traceparent");
    }

    /** Not every broker stores it. */
    private static Map<String, String> withoutWait(Message message) {
        message.getProperties().remove("WAIT");
        return message.getProperties();
    }
}
