package dev.hopbound.rocketmq.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.RocketMqTracing;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops in which something other than a dotted path grows, under full and under bound-only hooks. */
class OtherGrowthIT extends BrokerScenario {
    private static final int SENDS = 12;
    private static final String ERRORS = "errors";

    static Stream<Arguments> tracers() {
        return Stream.of(false, true)
                .flatMap(boundOnly -> Stream.of(
                        arguments(boundOnly, "X-B3-TraceId", "463ac35c9f6413%02d"),
                        arguments(boundOnly, "sw8", "1-dHJhY2U=-c2VnbWVudA==-%02d-c2VydmljZQ==-aQ==-L2E=-cGVlcg=="),
                        arguments(boundOnly, "baggage", "sentry-trace_id=%02d,sentry-environment=prod"),
                        arguments(boundOnly, "Correlation-Context", "round=%02d")));
    }

    @ParameterizedTest
    @MethodSource("tracers")
    void aValueThatATracerAppendsToKeepsItsNewestPart(boolean boundOnly, String key, String part) throws Exception {
        use(boundOnly);

        List<MessageExt> stored = loop(key, (old, round) -> (old == null ? "" : old + ",") + format(part, round));

        Messages.assertNeverLarger(stored);
        assertThat(stored.get(SENDS - 1).getProperty(key).split(",", -1))
                .containsExactlyInAnyOrder(format(part, SENDS).split(",", -1));
        assertThat(LOG.warningsAbout(topic)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRequestIdKeepsItsRoot(boolean boundOnly) throws Exception {
        use(boundOnly);

        List<MessageExt> stored =
                loop("Request-Id", (old, round) -> (old == null ? "|7d20aa41-03c9." : old) + "5e0d19b7_1.");

        Messages.assertNeverLarger(stored);
        assertThat(stored.get(SENDS - 1).getProperty("Request-Id")).matches("\\|7d20aa41-03c9\\.[\\d.]{1,48}\\.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anErrorHistoryIsLeftWholeAndNamedOnce(boolean boundOnly) throws Exception {
        use(boundOnly);

        List<MessageExt> stored = loop(ERRORS, OtherGrowthIT::withOneMoreError);

        assertThat(stored.get(SENDS - 1).getProperty(ERRORS)).hasSize(SENDS * error(1).length());
        assertThat(LOG.warningsAbout(topic))
                .singleElement()
                .asString()
                .startsWith("The property errors grew from 1200 to 1500 bytes")
                .endsWith("otel.hopbound.trim=errors=1024");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void underTheRuleThatTheWarningNamesItKeepsItsEnds(boolean boundOnly) throws Exception {
        use(boundOnly, "errors=1024");

        List<MessageExt> stored = loop(ERRORS, OtherGrowthIT::withOneMoreError);

        assertThat(stored)
                .allSatisfy(message -> assertThat(message.getProperty(ERRORS)).hasSizeLessThanOrEqualTo(1_024));
        assertThat(stored.get(SENDS - 1).getProperty(ERRORS))
                .startsWith(error(1))
                .containsOnlyOnce(" bytes cut..]")
                .endsWith(error(SENDS));
        assertThat(LOG.warningsAbout(topic)).isEmpty();
    }

    private void use(boolean boundOnly, String... trim) {
        tracing = RocketMqTracing.builder(telemetry.openTelemetry)
                .setPropagator(HopboundPropagator.builder()
                        .setTrim(Arrays.asList(trim))
                        .build())
                .setBoundOnly(boundOnly)
                .build();
    }

    /** Each round copies the message, and changes one property. */
    private List<MessageExt> loop(String key, BiFunction<String, Integer, String> next) throws Exception {
        DefaultMQProducer producer = tracedProducer();
        Message first = Messages.plain(topic, Loop.firstBody("chain"));
        first.putUserProperty(key, next.apply(null, 1));
        producer.send(first);
        tracedConsumer(Listening.CONCURRENT, messages -> {
            MessageExt consumed = messages.get(0);
            int round = Loop.sendsOf(consumed) + 1;
            if (round <= SENDS) {
                Message copy = Resend.COPIED_PROPERTIES.of(
                        consumed, Loop.body("chain", round).getBytes(UTF_8));
                copy.putUserProperty(key, next.apply(copy.getProperty(key), round));
                producer.send(copy);
            }
            return true;
        });
        awaitCommitted(SENDS);
        return stored(topic, SENDS);
    }

    private static String withOneMoreError(String history, int round) {
        return (history == null ? "" : history) + error(round);
    }

    private static String error(int round) {
        return format("#%02d ", round) + Messages.repeat("x", 296);
    }

    private static String format(String pattern, int round) {
        return String.format(Locale.ROOT, pattern, round);
    }
}
