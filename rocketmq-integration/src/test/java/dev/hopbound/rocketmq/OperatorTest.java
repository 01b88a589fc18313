package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.Hooks.SPAN;
import static dev.hopbound.rocketmq.Hooks.TOPIC;
import static dev.hopbound.rocketmq.Hooks.TRACE;
import static dev.hopbound.rocketmq.Hooks.TRACEPARENT;
import static dev.hopbound.rocketmq.Hooks.delivered;
import static dev.hopbound.rocketmq.Hooks.message;
import static dev.hopbound.rocketmq.Hooks.path;
import static dev.hopbound.rocketmq.Hooks.properties;
import static dev.hopbound.rocketmq.Hooks.repeat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.core.Metrics;
import dev.hopbound.rocketmq.internal.core.Semconv;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.LongPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.common.message.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Modes, metrics and log records. */
class OperatorTest {
    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private final AtomicLong clock = new AtomicLong();
    private final Hooks hooks =
            telemetry.hooks(builder -> builder.setClock(clock::get).setRunawayHops(0));
    private final Map<String, String> incident =
            properties("traceparent", TRACEPARENT, "rpcId", path(16_000), "baggage", "big=" + repeat("x", 9_000));

    @Test
    void enforcingIsMeasured() {
        Map<String, String> sent = hooks.resend(incident, consumed -> message(properties()));
        Map<String, MetricData> metrics = telemetry.metrics();
        for (String counter : Arrays.asList(
                "hopbound.compactions",
                "hopbound.rollovers",
                "hopbound.baggage.shed",
                "hopbound.messages.near_limit",
                "messaging.client.sent.messages",
                "messaging.client.consumed.messages")) {
            assertThat(metrics.get(counter).getLongSumData().getPoints())
                    .as(counter)
                    .extracting(LongPointData::getValue)
                    .containsExactly(1L);
        }
        assertThat(sums(metrics.get("hopbound.chain.hops"))).containsOnly(16_000, 16_001);
        assertThat(sums(metrics.get("hopbound.message.properties.size")))
                .containsOnly(PropertyBudget.sizeOf(incident), PropertyBudget.sizeOf(sent));
        assertThat(metrics).containsKeys("messaging.client.operation.duration", "messaging.process.duration");
    }

    @ParameterizedTest
    @EnumSource(names = {"OBSERVE", "ENFORCE"})
    void aPropertyThatGrowsIsCountedUnderItsKey(Mode mode) {
        hooks.tracing.setMode(mode);
        String large = repeat("x", 2_000);

        hooks.resend(
                properties("errors", large, "steady", large, "note", "a"),
                consumed -> message(properties("errors", large + "!", "steady", large, "note", "ab")));

        assertThat(telemetry
                        .metrics()
                        .get("hopbound.properties.grown")
                        .getLongSumData()
                        .getPoints())
                .extracting(
                        point -> point.getAttributes().get(AttributeKey.stringKey("hopbound.property.key")),
                        LongPointData::getValue)
                .containsExactly(tuple("errors", 1L));
        assertThat(telemetry.log)
                .singleElement()
                .asString()
                .contains("errors grew from 2000 to 2001")
                .doesNotContain("xxx");
    }

    @ParameterizedTest
    @ValueSource(strings = {"baggage", "rpcId", "reqId", "Request-Id"})
    void aValueOfTheApplicationsThatGrowsUnderATracingKeyIsNamedToo(String key) {
        String own = repeat("user=John Doe,", 100);

        hooks.resend(properties(key, own), consumed -> message(properties(key, own + own)));

        assertThat(telemetry.log).singleElement().asString().contains("otel.hopbound.trim=" + key + "=");
    }

    @Test
    void aPathIsCountedOnceHoweverItIsResent() {
        hooks.resend(incident, consumed -> consumed);
        assertThat(telemetry
                        .metrics()
                        .get("hopbound.compactions")
                        .getLongSumData()
                        .getPoints())
                .extracting(LongPointData::getValue)
                .containsExactly(1L);
    }

    @Test
    void observingMeasuresAndWarnsButChangesNothing() {
        hooks.tracing.setMode(TOPIC, Mode.OBSERVE);
        assertThat(hooks.resend(incident, consumed -> consumed)).isEqualTo(incident);
        assertThat(telemetry.spans()).isEmpty();
        assertThat(telemetry.metrics())
                .containsKeys("hopbound.chain.hops", "hopbound.messages.near_limit")
                .doesNotContainKey("hopbound.compactions");
        assertThat(telemetry.log).hasSize(2).allMatch(line -> line.startsWith("WARNING") && line.contains("rpcId"));
    }

    @Test
    void aTopicsModeOverridesTheGeneralOneUntilItIsCleared() {
        hooks.tracing.setMode(Mode.OFF);
        assertThat(hooks.resend(incident, consumed -> consumed)).isEqualTo(incident);
        assertThat(telemetry.metrics()).isEmpty();
        hooks.tracing.setMode(TOPIC, Mode.ENFORCE);
        assertThat(hooks.send(message(incident))).isNotEqualTo(incident);
        hooks.tracing.setMode(TOPIC, null);
        assertThat(hooks.send(message(incident))).isEqualTo(incident);
    }

    @Test
    void seriesAreBounded() {
        for (int i = 0; i < Metrics.MAX_SERIES + 50; i++) {
            Message message = message(properties());
            message.setTopic("topic-" + i);
            hooks.send(message);
        }
        Collection<LongPointData> points = telemetry
                .metrics()
                .get("messaging.client.sent.messages")
                .getLongSumData()
                .getPoints();
        assertThat(points)
                .hasSize(Metrics.MAX_SERIES + 1)
                .filteredOn(point -> "_OTHER".equals(point.getAttributes().get(Semconv.DESTINATION)))
                .extracting(LongPointData::getValue)
                .containsExactly(50L);
        assertThat(telemetry.spans().get(Metrics.MAX_SERIES).getName()).isEqualTo("send topic-" + Metrics.MAX_SERIES);
    }

    @Test
    void oneRecordAMinuteTiesAPathToItsSpan() {
        hooks.consume(() -> true, delivered(incident));
        hooks.consume(() -> true, delivered(incident));
        SpanData span = telemetry.spans().get(0);
        assertThat(telemetry.log)
                .containsExactly("INFO Folded rpcId on topic alerts: depth=16000 digest="
                        + span.getAttributes().get(AttributeKey.stringKey("hopbound.path.digest"))
                        + " summary=\"1×24 … 1×24\" trace_id=" + span.getTraceId() + " span_id=" + span.getSpanId()
                        + " chain_id=" + TRACE);
        clock.addAndGet(TimeUnit.MINUTES.toNanos(2));
        hooks.consume(() -> true, delivered(incident));
        assertThat(telemetry.log).hasSize(2);
    }

    @Test
    void tenThousandTopicsStillGiveAHundredRecordsAMinute() {
        hooks.tracing.setMode(Mode.OBSERVE);
        Message message = message(properties("rpcId", path(50)));
        for (int i = 0; i < 10_000; i++) {
            message.setTopic("topic-" + i);
            hooks.send(message);
        }
        assertThat(telemetry.log).hasSize(101).last().asString().contains("held back");
    }

    @Test
    void aBadSystemSettingCountsOnlyIfNothingOverridesIt() {
        System.setProperty("otel.hopbound.rocketmq.mode", "loud");
        try {
            RocketMqTracingBuilder builder = RocketMqTracing.builder(telemetry.sdk);
            assertThatThrownBy(builder::build).hasMessageStartingWith("otel.hopbound.rocketmq.mode");
            assertThat(new Hooks(builder.setMode(Mode.OFF).build()).send(message(incident)))
                    .isEqualTo(incident);
        } finally {
            System.clearProperty("otel.hopbound.rocketmq.mode");
        }
    }

    @Test
    void inAListTheRecordNamesTheMessagesOwnChain() {
        new Hooks(RocketMqTracing.builder(OpenTelemetry.noop())
                        .setRunawayHops(0)
                        .build())
                .consume(() -> true, delivered(incident), delivered(incident));
        assertThat(telemetry.log).singleElement().asString().endsWith("span_id=" + SPAN + " chain_id=" + TRACE);
    }

    @Test
    void theDangerZoneWarningNamesKeysAndNeverValues() {
        Message message = message(properties("big\nINFO forged", repeat("secret", 5_000), "名", repeat("值", 700)));
        hooks.send(message);
        hooks.send(message);
        assertThat(telemetry.log)
                .filteredOn(line -> line.contains("Largest"))
                .singleElement()
                .asString()
                .endsWith("Largest: big?INFO forged (30017 bytes), 名 (2105 bytes)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLaterHookThatMakesThePathLongAgainIsReported(boolean boundOnly) {
        Hooks first = telemetry.hooks(builder -> builder.setBoundOnly(boundOnly));
        Message message = message(properties());
        SendMessageContext context = first.beginSend(message, CommunicationMode.ONEWAY);
        message.putUserProperty("rpcId", path(100));
        first.tracing.sendHook().sendMessageAfter(context);
        assertThat(telemetry.log).singleElement().asString().contains("made rpcId long again");
    }

    @ParameterizedTest
    @CsvSource({
        "mode, loud",
        "topic.modes, alerts",
        "topic.modes, alerts=loud",
        "strict, 1",
        "bound.only, no",
        "mdc.enabled, on",
        "runaway.hops, many",
        "runaway.hops, -1",
        "runaway.topic.hops, alerts",
        "runaway.topic.hops, alerts=1e3",
        "runaway.action, drop"
    })
    void aBadSettingIsNamed(String setting, String value) {
        String name = "otel.hopbound.rocketmq." + setting;
        assertThatThrownBy(() -> RocketMqTracing.builder(telemetry.sdk).applySettings(properties(name, value)::get))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith(name);
    }

    @Test
    void systemPropertiesReachTheHooksAndTheirOwnPropagator() {
        Map<String, String> settings = properties(
                "otel.hopbound.rocketmq.mode",
                "off",
                "otel.hopbound.rocketmq.topic.modes",
                "other=observe, alerts = ENFORCE",
                "otel.hopbound.path.policy",
                "drop");
        settings.forEach(System::setProperty);
        try {
            assertThat(new Hooks(RocketMqTracing.create(OpenTelemetry.noop())).send(message(incident)))
                    .containsOnlyKeys("traceparent", "tracestate");
        } finally {
            settings.keySet().forEach(System::clearProperty);
        }
    }

    private static List<Integer> sums(MetricData histogram) {
        return histogram.getHistogramData().getPoints().stream()
                .map(HistogramPointData::getSum)
                .map(Double::intValue)
                .collect(Collectors.toList());
    }
}
