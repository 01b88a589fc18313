package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A resent message is stored no larger than the time before. Each test runs a new chain and a legacy one. */
class NeverLargerIT extends BrokerScenario {
    private static final String NEW = "new";
    private static final String OLD = "old";
    private static final int DEPTH_CAP = 4;
    /** Past two depth caps, and far enough for the queue offsets to gain a digit. */
    private static final int SENDS = 11;
    /** 995 levels, so that the count of hops gains a digit too. */
    private static final int PATH_LENGTH = 1_988;

    enum Sdk {
        SAMPLED,
        UNSAMPLED,
        ABSENT
    }

    static Stream<Arguments> resendsAndDelays() {
        return Arrays.stream(Resend.values())
                .flatMap(resend -> Arrays.stream(Delay.values()).map(delay -> arguments(resend, delay)));
    }

    static Stream<Arguments> resendsDelaysAndSdks() {
        return resendsAndDelays()
                .map(Arguments::get)
                .flatMap(pair -> Arrays.stream(Sdk.values()).map(sdk -> arguments(pair[0], pair[1], sdk)));
    }

    @ParameterizedTest
    @MethodSource("resendsDelaysAndSdks")
    void acrossDepthCaps(Resend resend, Delay delay, Sdk sdk) throws Exception {
        use(sdk, DEPTH_CAP);

        tracedConsumer(Listening.CONCURRENT, startChains(resend, delay, sdk, SENDS));

        List<MessageExt> stored = assertBothChainsNeverLarger(SENDS);
        String flags = sdk == Sdk.SAMPLED ? "[13]" : "[02]";
        assertThat(Loop.chain(OLD, stored).subList(1, SENDS))
                .allSatisfy(message ->
                        assertThat(message.getProperty("traceparent")).matches(".*-0" + flags));
        if (sdk != Sdk.ABSENT) {
            assertThat(traceIdsOf(Loop.chain(NEW, stored))).hasSize(3);
        }
        assertThat(telemetry.ended(SpanKind.PRODUCER).isEmpty()).isEqualTo(sdk != Sdk.SAMPLED);
    }

    @ParameterizedTest
    @CsvSource({"1, 12, 12", "100, 205, 3"})
    void atTheLeastAndTheDefaultDepthCap(int depthCap, int sends, int traces) throws Exception {
        use(Sdk.SAMPLED, depthCap);

        tracedConsumer(Listening.CONCURRENT, startChains(Resend.COPIED_PROPERTIES, Delay.NONE, Sdk.SAMPLED, sends));

        List<MessageExt> stored = assertBothChainsNeverLarger(sends);
        assertThat(traceIdsOf(Loop.chain(NEW, stored))).hasSize(traces);
        assertThat(telemetry.await(SpanKind.CONSUMER, 2 * sends).stream()
                        .map(span -> span.getAttributes().get(Telemetry.CHAIN_ID))
                        .distinct())
                .hasSize(2)
                .contains(Messages.LEGACY_TRACE_ID);
        assertThat(Loop.chain(OLD, stored))
                .allSatisfy(message -> assertThat(message.getProperty("reqId")).isEqualTo(Messages.REQUEST_ID));
    }

    @ParameterizedTest
    @MethodSource("resendsAndDelays")
    void throughPopDeliveries(Resend resend, Delay delay) throws Exception {
        Version.assume5("pop");
        use(Sdk.SAMPLED, DEPTH_CAP);

        tracedConsumer(Listening.POP, startChains(resend, delay, Sdk.SAMPLED, 6));

        assertBothChainsNeverLarger(6);
    }

    @ParameterizedTest
    @EnumSource(Resend.class)
    void throughOrderlyDeliveries(Resend resend) throws Exception {
        use(Sdk.SAMPLED, DEPTH_CAP);

        tracedConsumer(Listening.ORDERLY, startChains(resend, Delay.LEVEL, Sdk.SAMPLED, 6));

        assertBothChainsNeverLarger(6);
    }

    @ParameterizedTest
    @CsvSource({
        "NEW_MESSAGE, NONE",
        "NEW_MESSAGE, LEVEL",
        "NEW_MESSAGE, TIMER",
        "COPIED_PROPERTIES, LEVEL",
        "COPIED_PROPERTIES, TIMER",
        "CONSUMED_MESSAGE, LEVEL",
        "CONSUMED_MESSAGE, TIMER"
    })
    void throughBrokerRetries(Resend resend, Delay delay) throws Exception {
        Loop loop = startChains(resend, delay, Sdk.SAMPLED, 4);

        tracedConsumer(Listening.CONCURRENT, failingOnceAtTheSecondSend(loop));

        assertBothChainsNeverLarger(4);
        assertThat(stored("%RETRY%" + group, 2)).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"COPIED_PROPERTIES", "CONSUMED_MESSAGE"})
    void aCopyOfARetryInheritsItsDelayLevelButIsNoLargerThanTheRetry(Resend resend) throws Exception {
        Loop loop = startChains(resend, Delay.NONE, Sdk.SAMPLED, 4);

        tracedConsumer(Listening.CONCURRENT, failingOnceAtTheSecondSend(loop));

        List<MessageExt> fromTheRetryOn = Loop.chain(NEW, stored(topic, 8)).subList(1, 4);
        fromTheRetryOn.set(0, Loop.chain(NEW, stored("%RETRY%" + group, 2)).get(0));
        Messages.assertNeverLarger(fromTheRetryOn);
        assertThat(fromTheRetryOn).allMatch(message -> message.getDelayTimeLevel() == 1);
    }

    @ParameterizedTest
    @CsvSource({"NEW_MESSAGE, NONE", "COPIED_PROPERTIES, NONE", "COPIED_PROPERTIES, TIMER", "CONSUMED_MESSAGE, LEVEL"})
    void throughPopRetries(Resend resend, Delay delay) throws Exception {
        Version.assume5("pop");
        Loop loop = startChains(resend, delay, Sdk.SAMPLED, 4);

        tracedConsumer(Listening.POP, failingOnceAtTheSecondSend(loop));

        assertBothChainsNeverLarger(4);
    }

    @ParameterizedTest
    @MethodSource("resendsAndDelays")
    void withoutHopboundALegacyChainGrowsOnEverySend(Resend resend, Delay delay) throws Exception {
        delay.assumeSupported();
        DefaultMQProducer producer = producer(LegacyTracer::install);
        producer.send(delay.applyTo(Messages.legacy(topic, Loop.firstBody(OLD), PATH_LENGTH, false)));

        consumer(Listening.CONCURRENT, LegacyTracer::install, new Loop(producer, resend, delay, 5));

        // A new message leaves the first one's other properties behind.
        assertThat(Messages.sizesOf(stored(topic, 5).subList(1, 5))).isSorted().doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource(names = {"COPIED_PROPERTIES", "CONSUMED_MESSAGE"})
    void withoutHopboundBookkeepingAloneMakesAResendLarger(Resend resend) throws Exception {
        DefaultMQProducer producer = untracedProducer();
        producer.send(Messages.plain(topic, Loop.firstBody(NEW)));

        consumer(Listening.CONCURRENT, consumer -> {}, new Loop(producer, resend, Delay.NONE, 2));

        List<Integer> sizes = Messages.sizesOf(stored(topic, 2));
        assertThat(sizes.get(1)).isGreaterThan(sizes.get(0));
    }

    private void use(Sdk sdk, int depthCap) {
        HopboundPropagator propagator =
                HopboundPropagator.builder().setDepthCap(depthCap).build();
        telemetry = new Telemetry(
                Sampler.parentBased(sdk == Sdk.SAMPLED ? Sampler.alwaysOn() : Sampler.alwaysOff()), propagator);
        tracing = RocketMqTracing.builder(sdk == Sdk.ABSENT ? OpenTelemetry.noop() : telemetry.openTelemetry)
                .setPropagator(propagator)
                .build();
    }

    private Loop startChains(Resend resend, Delay delay, Sdk sdk, int sends) throws Exception {
        delay.assumeSupported();
        DefaultMQProducer producer = tracedProducer();
        try (Scope scope = Baggage.builder().put("tier", "gold").build().makeCurrent()) {
            producer.send(delay.applyTo(Messages.plain(topic, Loop.firstBody(NEW))));
        }
        untracedProducer()
                .send(delay.applyTo(Messages.legacy(topic, Loop.firstBody(OLD), PATH_LENGTH, sdk == Sdk.SAMPLED)));
        return new Loop(producer, resend, delay, sends);
    }

    private static Listening.Listener failingOnceAtTheSecondSend(Loop loop) {
        return messages ->
                (Loop.sendsOf(messages.get(0)) != 2 || messages.get(0).getReconsumeTimes() > 0)
                        && loop.onMessages(messages);
    }

    private List<MessageExt> assertBothChainsNeverLarger(int sends) throws InterruptedException {
        List<MessageExt> stored = stored(topic, 2 * sends);
        List<MessageExt> old = Loop.chain(OLD, stored);
        Messages.assertNeverLarger(Loop.chain(NEW, stored));
        Messages.assertNeverLarger(old);
        assertThat(Loop.chain(NEW, stored))
                .hasSize(sends)
                .allSatisfy(
                        message -> assertThat(message.getProperty("baggage")).isEqualTo("tier=gold"));
        old.subList(1, sends).forEach(message -> Messages.assertCompacted(message.getProperties()));
        return stored;
    }

    private static Set<String> traceIdsOf(List<MessageExt> chain) {
        return chain.stream()
                .map(message -> message.getProperty("traceparent").substring(3, 35))
                .collect(Collectors.toSet());
    }
}
