package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.Hooks.TRACEPARENT;
import static dev.hopbound.rocketmq.Hooks.delivered;
import static dev.hopbound.rocketmq.Hooks.path;
import static dev.hopbound.rocketmq.Hooks.properties;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.LongPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.client.hook.FilterMessageContext;
import org.apache.rocketmq.client.hook.FilterMessageHook;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is counted of a pulled message. {@code HookedPullIT} has the rest. */
@SuppressWarnings("deprecation") // The older pull consumer is still in use.
class PulledMetricsTest {
    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    @Test
    void aMessageThatIsPulledAndProcessedCountsOnceAndOnlyItsProcessingIsTimed() throws Exception {
        AtomicInteger heard = new AtomicInteger();
        RocketMqTracing tracing = telemetry.hooks(
                        builder -> builder.setHopListener(1, (message, chain) -> heard.incrementAndGet()))
                .tracing;
        MessageExt message = delivered(properties("traceparent", TRACEPARENT, "rpcId", path(500)));

        pull(tracing, message);
        assertThat(telemetry.metrics()).doesNotContainKey("messaging.process.duration");
        tracing.process(Hooks.GROUP, message).close();

        Map<String, MetricData> metrics = telemetry.metrics();
        for (String counter :
                Arrays.asList("hopbound.compactions", "hopbound.rollovers", "messaging.client.consumed.messages")) {
            assertThat(metrics.get(counter).getLongSumData().getPoints())
                    .as(counter)
                    .extracting(LongPointData::getValue)
                    .containsExactly(1L);
        }
        for (String histogram : Arrays.asList("hopbound.chain.hops", "messaging.process.duration")) {
            assertThat(metrics.get(histogram).getHistogramData().getPoints())
                    .as(histogram)
                    .extracting(HistogramPointData::getCount)
                    .containsExactly(1L);
        }
        assertThat(heard).hasValue(1);
    }

    @Test
    void anotherTracingThatProcessesItStillCallsItsHopListener() throws Exception {
        AtomicInteger heard = new AtomicInteger();
        RocketMqTracing own = telemetry.hooks(
                        builder -> builder.setHopListener(1, (message, chain) -> heard.incrementAndGet()))
                .tracing;
        MessageExt message = delivered(properties("traceparent", TRACEPARENT, "rpcId", path(50)));

        pull(RocketMqTracing.create(OpenTelemetry.noop()), message);
        own.process(Hooks.GROUP, message).close();

        assertThat(heard).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"OBSERVE", "OFF"})
    void outsideEnforceModeAMessageStaysAsItIs(Mode mode) throws Exception {
        Map<String, String> stored = properties("traceparent", TRACEPARENT, "rpcId", path(500));
        MessageExt message = delivered(stored);

        pull(telemetry.hooks(builder -> builder.setMode(mode)).tracing, message);

        assertThat(message.getProperties()).isEqualTo(stored);
        assertThat(telemetry.metrics().containsKey("hopbound.chain.hops")).isEqualTo(mode == Mode.OBSERVE);
    }

    private static void pull(RocketMqTracing tracing, MessageExt message) throws Exception {
        org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer =
                new org.apache.rocketmq.client.consumer.DefaultMQPullConsumer(Hooks.GROUP);
        tracing.install(consumer);
        Field hooks = consumer.getDefaultMQPullConsumerImpl().getClass().getDeclaredField("filterMessageHookList");
        hooks.setAccessible(true);
        FilterMessageContext context = new FilterMessageContext();
        context.setMsgList(Collections.singletonList(message));
        ((FilterMessageHook) ((List<?>) hooks.get(consumer.getDefaultMQPullConsumerImpl())).get(0))
                .filterMessage(context);
    }
}
