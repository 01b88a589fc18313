package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Scope;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Baggage is users' text. It can neither forge a property nor fail a send, in W3C's field or in Jaeger's. */
class BaggageIT extends BrokerScenario {
    private static final String FORGERY = "a\u0002DELAY\u00013\u0002forged\u0001yes";

    @BeforeEach
    void writeJaegerFieldsToo() {
        tracing = RocketMqTracing.builder(telemetry.openTelemetry)
                .setPropagator(
                        HopboundPropagator.builder().setJaegerAlways(true).build())
                .build();
    }

    @Test
    void separatorsInAValueArriveAsText() throws Exception {
        Seen delivery = roundTrip("note", FORGERY);

        assertThat(delivery.baggage("note")).isEqualTo(FORGERY);
        assertThat(onlyStored().getProperties()).doesNotContainKeys("DELAY", "forged");
    }

    @Test
    void separatorsInAKeyForgeNothing() throws Exception {
        roundTrip(FORGERY, "value");

        assertThat(onlyStored().getProperties()).doesNotContainKeys("DELAY", "forged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "\t"})
    void aBlankValueDoesNotFailTheSend(String blank) throws Exception {
        Seen delivery = roundTrip("lane", blank);

        assertThat(delivery.baggage("lane")).isIn(blank, null);
    }

    private Seen roundTrip(String key, String value) throws Exception {
        DefaultMQProducer producer = tracedProducer();
        try (Scope scope =
                Baggage.builder().put(key, value).put("tier", "gold").build().makeCurrent()) {
            producer.send(Messages.plain(topic, "hello"));
        }
        tracedConsumer(Listening.CONCURRENT, Seen.into(seen));
        assertThat(seen.first().baggage("tier")).isEqualTo("gold");
        assertThat(onlyStored().getProperty("uberctx-tier")).isEqualTo("gold");
        return seen.first();
    }
}
