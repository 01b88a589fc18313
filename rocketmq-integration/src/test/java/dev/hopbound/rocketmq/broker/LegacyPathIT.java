package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.PathPolicy;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.ArrayList;
import java.util.List;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages that come with a path and nothing else. */
class LegacyPathIT extends BrokerScenario {
    @Test
    void aListenerThatAppendsToItsCopyOfThePathStaysInOneChain() throws Exception {
        Message first = Messages.plain(topic, Loop.firstBody("chain"));
        first.putUserProperty(Messages.RPC_ID, "1" + Messages.repeat(".1", 30));
        untracedProducer().send(first);
        DefaultMQProducer producer = tracedProducer();

        tracedConsumer(Listening.CONCURRENT, messages -> {
            MessageExt consumed = messages.get(0);
            if (Loop.sendsOf(consumed) < 3) {
                Message next = Messages.plain(topic, Loop.body("chain", Loop.sendsOf(consumed) + 1));
                next.putUserProperty(Messages.RPC_ID, consumed.getProperty(Messages.RPC_ID) + ".1");
                producer.send(next);
            }
            return true;
        });

        List<SpanData> spans = new ArrayList<>(telemetry.await(SpanKind.CONSUMER, 3));
        spans.addAll(telemetry.await(SpanKind.PRODUCER, 2));
        assertThat(spans.stream()
                        .map(span -> span.getAttributes().get(Telemetry.CHAIN_ID))
                        .distinct())
                .singleElement()
                .isNotNull();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 11_000, 31_000})
    void aPreservedPathGainsTheSameLevelAtAnySize(int padding) throws Exception {
        telemetry = new Telemetry(
                Sampler.alwaysOn(),
                HopboundPropagator.builder().setPathPolicy(PathPolicy.PRESERVE).build());
        tracing = RocketMqTracing.create(telemetry.openTelemetry);
        Message message = Messages.padded(topic, padding);
        message.putUserProperty(Messages.RPC_ID, "1.1");

        tracedProducer().send(message);

        assertThat(onlyStored().getProperty(Messages.RPC_ID)).isEqualTo("1.1.1");
    }
}
