package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.Hooks.GROUP;
import static dev.hopbound.rocketmq.Hooks.TOPIC;
import static dev.hopbound.rocketmq.Hooks.TRACE;
import static dev.hopbound.rocketmq.Hooks.TRACEPARENT;
import static dev.hopbound.rocketmq.Hooks.delivered;
import static dev.hopbound.rocketmq.Hooks.message;
import static dev.hopbound.rocketmq.Hooks.properties;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.logguard.SwallowsFailures;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.metrics.data.LongPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which deliveries count as a runaway loop, and how that is reported. Dead-lettering is tested on the broker. */
class RunawayTest {
    private static final String OTHER_TRACE = "0af7651916cd43dd8448eb211c80319c";

    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private final Hooks hooks = telemetry.hooks(builder -> builder.setRunawayHops(10));

    @Test
    void byDefaultAChainPastTenThousandHopsIsReportedAndNeverStopped() {
        Hooks service = telemetry.hooks(builder -> builder.setRunawayAction(RunawayAction.DEAD_LETTER));
        Map<String, String> message = afterHops(22_000);
        message.putAll(properties("UNIQ_KEY", "7F000001", "KEYS", "order-1\norder-2", "rpcId", "1.1", "reqId", "r-17"));

        deliver(service, afterHops(10_000));
        assertThat(count("hopbound.messages.runaway")).isZero();
        deliver(service, message);

        assertThat(count("hopbound.messages.runaway")).isOne();
        assertThat(warnings())
                .containsExactly(
                        "WARNING A message on topic alerts is in a runaway loop: 22000 hops, over the limit of 10000."
                                + " chain_id=" + TRACE + " legacy_trace_id=r-17 msg_id=7F000001 group=" + GROUP
                                + " keys=order-1?order-2");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50_000})
    void aLimitThatIsSetTakesThePlaceOfTheDefault(int limit) {
        deliver(telemetry.hooks(builder -> builder.setRunawayHops(TOPIC, limit)), afterHops(22_000));

        assertThat(warnings()).isEmpty();
    }

    @Test
    void everyChainIsLoggedOnceThoughOnlySoManyInAMinute() {
        AtomicLong clock = new AtomicLong();
        Hooks service = telemetry.hooks(builder -> builder.setRunawayHops(10).setClock(clock::get));
        List<Integer> logged = new ArrayList<>();

        for (int minute = 0; minute < 3; minute++) {
            for (int chain = 1; chain <= 150; chain++) {
                deliver(service, afterHops(11 + minute, TraceId.fromLongs(1, chain)));
            }
            logged.add(warnings().size());
            clock.addAndGet(TimeUnit.MINUTES.toNanos(1));
        }

        assertThat(logged).containsExactly(100, 150, 150);
        assertThat(warnings())
                .extracting(line -> line.replaceAll(".*chain_id", ""))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                OTHER_TRACE,
                TRACE,
                " '0AF7651916CD43DD8448EB211C80319C'\n",
                "R-17",
                "chain_id=" + OTHER_TRACE,
                OTHER_TRACE + ",",
                "reqId: 'r-17',",
                "r%2D17",
                TRACEPARENT
            })
    void aChainIsParkedByAnyOfItsIdsAsPeopleTypeThem(String id) {
        Map<String, String> message = afterHops(3, OTHER_TRACE);
        message.putAll(properties("rpcId", "1.1", "reqId", "r-17"));

        hooks.tracing.parkChain(id);
        deliver(hooks, message);
        deliver(hooks, properties());
        assertThat(hooks.tracing.getParkedChains()).hasSize(1);
        assertThat(hooks.tracing.releaseChain(id)).isTrue();
        deliver(hooks, message);

        assertThat(count("hopbound.messages.runaway")).isOne();
        assertThat(warnings()).first().asString().contains("is in a parked chain: 3 hops");
        assertThat(hooks.tracing.releaseChain(id)).isFalse();
    }

    @Test
    void aRequestIdWithNoPathBesideItParksItsMessagesToo() {
        hooks.tracing.parkChain("r-17");

        deliver(hooks, properties("reqId", "r-17"));
        deliver(hooks, properties("reqId", "r-18", "order", "r-17"));

        assertThat(count("hopbound.messages.runaway")).isOne();
    }

    @Test
    void aJaegerTraceIsParkedByItsShortId() {
        hooks.tracing.parkChain("9f4c2aa07d3e6b1");

        deliver(hooks, properties("uber-trace-id", "9f4c2aa07d3e6b1:1:0:1"));

        assertThat(count("hopbound.messages.runaway")).isOne();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "00000000000000000000000000000000",
                "two ids",
                "7c1d52e0\u2026",
                "7c1d52e0...",
                "chain_id=",
                "a\nb"
            })
    void whatCanBeNoIdIsRefused(String id) {
        assertThatThrownBy(() -> hooks.tracing.parkChain(id)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void onlySoManyChainsCanBeParked() {
        IntStream.range(0, 1_000).forEach(i -> hooks.tracing.parkChain("chain-" + i));

        hooks.tracing.parkChain("chain-0");
        assertThatThrownBy(() -> hooks.tracing.parkChain("one-more")).hasMessageContaining("At most 1000");
    }

    @Test
    void eachDeliveryPastTheLimitIsCountedAndOneIsLogged() {
        deliver(hooks, afterHops(10));
        assertThat(count("hopbound.messages.runaway")).isZero();

        deliver(hooks, afterHops(11));
        deliver(hooks, afterHops(12));

        assertThat(count("hopbound.messages.runaway")).isEqualTo(2);
        assertThat(warnings())
                .containsExactly(
                        "WARNING A message on topic alerts is in a runaway loop: 11 hops, over the limit of 10."
                                + " chain_id=" + TRACE + " group=" + GROUP);
    }

    @Test
    void aPathThatCameWithNoIdIsLoggedWithNone() {
        deliver(hooks, properties("rpcId", "1.1.1.1.1.1.1.1.1.1.1"));

        assertThat(warnings())
                .containsExactly(
                        "WARNING A message on topic alerts is in a runaway loop: 11 hops, over the limit of 10."
                                + " group=" + GROUP);
    }

    @Test
    void aTopicsLimitOverridesTheGeneralOneUntilItIsCleared() {
        Hooks configured = telemetry.hooks(builder -> builder.applySettings(properties(
                "otel.hopbound.rocketmq.runaway.hops", "10",
                "otel.hopbound.rocketmq.runaway.topic.hops", "other=1, alerts = 20")::get));
        List<Long> counts = new ArrayList<>();
        Runnable delivery = () -> {
            deliver(configured, afterHops(15));
            counts.add(count("hopbound.messages.runaway"));
        };

        delivery.run();
        configured.tracing.setRunawayHops(TOPIC, null);
        delivery.run();
        configured.tracing.setRunawayHops(TOPIC, 0);
        delivery.run();
        configured.tracing.setRunawayHops(TOPIC, 14);
        configured.tracing.setRunawayHops(0);
        delivery.run();

        assertThat(counts).containsExactly(0L, 1L, 1L, 2L);
    }

    @Test
    void aBadLimitAtRunTimeIsNamed() {
        assertThatThrownBy(() -> hooks.tracing.setRunawayHops(-1))
                .hasMessageStartingWith("otel.hopbound.rocketmq.runaway.hops");
        assertThatThrownBy(() -> hooks.tracing.setRunawayHops(TOPIC, -1))
                .hasMessageStartingWith("otel.hopbound.rocketmq.runaway.topic.hops");
    }

    @ParameterizedTest
    @CsvSource({"ENFORCE, false, 1", "ENFORCE, false, 2", "ENFORCE, true, 1", "OBSERVE, false, 1"})
    void theWarningAndTheHopListenerRunInTheMessagesOwnTrace(Mode mode, boolean boundOnly, int messages) {
        List<String> traces = new ArrayList<>();
        Runnable note = () -> traces.add(Span.current().getSpanContext().getTraceId());
        Hooks watched = telemetry.hooks(builder -> builder.setMode(mode)
                .setBoundOnly(boundOnly)
                .setRunawayHops(10)
                .setHopListener(10, (message, chain) -> note.run()));
        MessageExt[] list = {
            delivered(afterHops(11)), delivered(properties("traceparent", TRACEPARENT.replace(TRACE, OTHER_TRACE)))
        };
        Logger logger = Logger.getLogger("dev.hopbound.rocketmq");
        logger.setFilter(record -> {
            if (record.getMessage().contains("runaway")) {
                note.run();
            }
            return true;
        });
        try {
            watched.consume(() -> true, Arrays.copyOf(list, messages));
        } finally {
            logger.setFilter(null);
        }

        assertThat(traces).containsExactly(TRACE, TRACE);
        assertThat(Context.current()).isSameAs(Context.root());
    }

    @ParameterizedTest
    @CsvSource({"15, 0", "10, 1", "9, 1", "22, 1", "soon, 1", "-5, 1", "99999999999, 1"})
    void aReplayedChainCountsFromWhereItWasParkedIfThatCanBeTrue(String parkedAt, long runaways) {
        Map<String, String> replayed = afterHops(21);
        replayed.put("Hopbound-Parked-At", parkedAt);

        deliver(hooks, replayed);

        assertThat(count("hopbound.messages.runaway")).isEqualTo(runaways);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewMessageTakesTheAllowanceAlongAndNoLaterOneDoes(boolean boundOnly) {
        Hooks service = telemetry.hooks(builder -> builder.setBoundOnly(boundOnly));
        Map<String, String> replayed = afterHops(21);
        replayed.put("hopbound-parked-at", "15");

        assertThat(service.resend(replayed, consumed -> message(properties())))
                .containsEntry("hopbound-parked-at", "15");
        assertThat(service.send(message(properties()))).doesNotContainKey("hopbound-parked-at");
    }

    @Test
    void aReaderOfDeadLettersSeesNoRunaway() {
        MessageExt letter = delivered(afterHops(11));
        letter.setTopic("%DLQ%" + GROUP);

        hooks.consume(() -> true, letter);

        assertThat(count("hopbound.messages.runaway")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatCannotDeadLetterSaysSo(boolean pulled) {
        hooks.tracing.setRunawayAction(RunawayAction.DEAD_LETTER);

        if (pulled) {
            hooks.tracing.process(GROUP, delivered(afterHops(11))).close();
        } else {
            deliver(hooks, afterHops(11));
        }

        assertThat(warnings()).hasSize(2).last().asString().contains("was not dead-lettered");
        assertThat(count("hopbound.messages.dead_lettered")).isZero();
    }

    @Test
    @SwallowsFailures
    void everyFailureIsCountedAlthoughOnlyOneIsLogged() {
        Hooks failing = telemetry.hooks(builder -> builder.setHopListener(1, (message, chain) -> {
            throw new IllegalStateException("broken");
        }));

        deliver(failing, afterHops(2));
        deliver(failing, afterHops(2));

        assertThat(warnings()).hasSize(1);
        assertThat(telemetry.metrics().get("hopbound.failures").getLongSumData().getPoints())
                .extracting(point ->
                        point.getAttributes().get(AttributeKey.stringKey("hopbound.step")) + ": " + point.getValue())
                .containsExactly("The hop listener: 2");
    }

    private static Map<String, String> afterHops(int hops) {
        return afterHops(hops, TRACE);
    }

    private static Map<String, String> afterHops(int hops, String chain) {
        String tracestate = String.format(Locale.ROOT, "hb=10-%08d-00001-%s-0ba902b7", hops, chain);
        return properties("traceparent", TRACEPARENT, "tracestate", tracestate);
    }

    private static void deliver(Hooks hooks, Map<String, String> properties) {
        hooks.consume(() -> true, delivered(properties));
    }

    private List<String> warnings() {
        return telemetry.log.stream().filter(line -> line.startsWith("WARNING")).collect(toList());
    }

    private long count(String counter) {
        MetricData metric = telemetry.metrics().get(counter);
        return metric == null
                ? 0
                : metric.getLongSumData().getPoints().stream()
                        .mapToLong(LongPointData::getValue)
                        .sum();
    }
}
