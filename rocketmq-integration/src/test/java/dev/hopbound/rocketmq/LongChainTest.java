package dev.hopbound.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.Chain;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LongChainTest {
    private static final String REQUEST_ID = "b81e44f0c7a2469d9a35d17e60fc2b13";

    private final List<Function<MessageExt, Message>> styles = Arrays.asList(
            consumed -> Hooks.message(Collections.emptyMap()),
            consumed -> Hooks.message(consumed.getProperties()),
            consumed -> consumed);

    private final Map<String, Integer> spansByTrace = new HashMap<>();
    private final Set<String> chainIds = new HashSet<>();
    private int links;

    @ParameterizedTest
    @CsvSource({"true, 1", "true, 0", "false, 1"})
    void aHundredThousandHopsKeepOneSizeAndTheTrueCount(boolean withSdk, int sampled) {
        OpenTelemetry openTelemetry = withSdk ? sdk() : OpenTelemetry.noop();
        Hooks hooks = new Hooks(RocketMqTracing.create(openTelemetry));
        Map<String, String> properties = hooks.resend(
                Hooks.properties(
                        "uber-trace-id",
                        "abc%3Adef%3A0%3A" + sampled,
                        "uberctx-us",
                        "asyncSend%3Aalerts",
                        "baggage",
                        "tier=gold",
                        "rpcId",
                        Hooks.path(16_000),
                        "reqId",
                        REQUEST_ID),
                styles.get(0));
        int size = PropertyBudget.sizeOf(properties);
        Set<String> traces = new HashSet<>();
        for (int hop = 1; hop < 100_000; hop++) {
            properties = hooks.resend(properties, styles.get(hop % styles.size()));
            assertThat(PropertyBudget.sizeOf(properties)).isEqualTo(size);
            traces.add(properties.get("uber-trace-id").substring(0, 32));
        }

        Chain chain = Chain.fromContext(GrpcPropagation.create(openTelemetry).extract(properties));
        assertThat(chain.getHops()).isEqualTo(116_000);
        assertThat(chain.getId()).matches("0+abc");
        assertThat(traces).hasSize(1_000);
        assertThat(properties.get("traceparent")).matches(sampled == 1 ? ".*[13]" : ".*0");
        assertThat(properties)
                .containsEntry("reqId", REQUEST_ID)
                .containsEntry("baggage", "tier=gold,us=asyncSend:alerts");
        properties.keySet().removeAll(Arrays.asList("reqId", "baggage", "uberctx-us", "uberctx-tier"));
        assertThat(PropertyBudget.sizeOf(properties)).isLessThanOrEqualTo(320);
        if (withSdk && sampled == 1) {
            assertThat(spansByTrace.values()).hasSize(1_000).containsOnly(200);
            assertThat(links).isEqualTo(1_000);
            assertThat(chainIds).containsExactly(chain.getId());
        }
    }

    private OpenTelemetry sdk() {
        SpanProcessor counter = new SpanProcessor() {
            @Override
            public void onStart(Context parentContext, ReadWriteSpan span) {}

            @Override
            public boolean isStartRequired() {
                return false;
            }

            @Override
            public void onEnd(ReadableSpan span) {
                spansByTrace.merge(span.getSpanContext().getTraceId(), 1, Integer::sum);
                chainIds.add(span.getAttribute(AttributeKey.stringKey("hopbound.chain.id")));
                links += span.toSpanData().getLinks().size();
            }

            @Override
            public boolean isEndRequired() {
                return true;
            }
        };
        return HopboundSdk.builder(
                        SdkTracerProvider.builder().addSpanProcessor(counter),
                        Sampler.parentBased(Sampler.alwaysOn()),
                        HopboundPropagator.create())
                .build();
    }
}
