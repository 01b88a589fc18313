package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.OpenTelemetry;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Bound-only beside an in-house tracer, with the hooks in each order. */
class BoundOnlyIT extends BrokerScenario {
    private static final int SENDS = 12;

    @BeforeEach
    void boundOnly() {
        tracing =
                RocketMqTracing.builder(OpenTelemetry.noop()).setBoundOnly(true).build();
    }

    static Stream<Arguments> orders() {
        return Arrays.stream(Resend.values())
                .flatMap(resend -> Stream.of(
                        arguments(true, true, resend),
                        arguments(false, false, resend),
                        arguments(true, false, resend),
                        arguments(false, true, resend)));
    }

    @ParameterizedTest
    @MethodSource("orders")
    void aChainAtTheLimitIsRescuedAndStaysFlat(boolean firstOnConsume, boolean firstOnSend, Resend resend)
            throws Exception {
        storeAtTheLimit(Loop.firstBody("chain"));

        runChain(firstOnConsume, firstOnSend, resend);

        List<MessageExt> stored = stored(topic, SENDS);
        Messages.assertNeverLarger(stored);
        assertThat(stored.subList(1, SENDS)).allSatisfy(message -> {
            Messages.assertCompacted(message.getProperties());
            assertThat(message.getProperties()).doesNotContainKeys("traceparent", "tracestate");
        });
    }

    @Test
    void whenTheOtherTracerWritesAPathFromAConsumerWithNoHooksAWarningSaysWhatToDo() throws Exception {
        untracedProducer().send(Messages.legacy(topic, Loop.firstBody("chain"), 1_000, true));
        DefaultMQProducer producer = producer(inOrder(true, tracing::install, LegacyTracer::install));

        consumer(
                Listening.CONCURRENT, LegacyTracer::install, new Loop(producer, Resend.NEW_MESSAGE, Delay.NONE, SENDS));

        assertThat(stored(topic, SENDS).get(SENDS - 1).getProperty(Messages.RPC_ID))
                .hasSizeGreaterThan(1_000);
        assertThat(LOG.warningsAbout(topic)).singleElement().asString().contains("Install Hopbound's send hook after");
    }

    private void runChain(boolean firstOnConsume, boolean firstOnSend, Resend resend) throws Exception {
        DefaultMQProducer producer = producer(inOrder(firstOnSend, tracing::install, LegacyTracer::install));
        consumer(
                Listening.CONCURRENT,
                inOrder(firstOnConsume, tracing::install, LegacyTracer::install),
                new Loop(producer, resend, Delay.NONE, SENDS));
    }

    private static <T> Consumer<T> inOrder(boolean hopboundFirst, Consumer<T> hopbound, Consumer<T> legacy) {
        return hopboundFirst ? hopbound.andThen(legacy) : legacy.andThen(hopbound);
    }
}
