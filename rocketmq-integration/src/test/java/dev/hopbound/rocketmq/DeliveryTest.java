package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.Hooks.GROUP;
import static dev.hopbound.rocketmq.Hooks.TOPIC;
import static dev.hopbound.rocketmq.Hooks.TRACE;
import static dev.hopbound.rocketmq.Hooks.TRACEPARENT;
import static dev.hopbound.rocketmq.Hooks.delivered;
import static dev.hopbound.rocketmq.Hooks.path;
import static dev.hopbound.rocketmq.Hooks.properties;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hopbound.Chain;
import dev.hopbound.logguard.SwallowsFailures;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.MDC;

class DeliveryTest {
    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private final Hooks hooks = telemetry.hooks(builder -> builder.setMdcEnabled(true));

    @Test
    void tenThousandThrowingListenersLeaveTheThreadAsItWas() {
        Set<Integer> depths = new HashSet<>();
        for (int i = 0; i < 10_000; i++) {
            hooks.consume(
                    () -> {
                        depths.add(Chain.current().getDepth());
                        throw new IllegalStateException();
                    },
                    delivered(properties("traceparent", TRACEPARENT, "rpcId", "1.1.1")));
            assertThat(Context.current()).isSameAs(Context.root());
        }
        assertThat(depths).containsExactly(3);
        assertThat(telemetry.errorTypes()).hasSize(10_000).containsOnly("EXCEPTION");
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // Leaving it open is the fault under test.
    void aScopeThatTheListenerLeavesOpenDoesNotReachTheNextMessage() {
        hooks.consume(() -> Baggage.builder().put("leak", "1").build().makeCurrent() != null, delivered(properties()));
        assertThat(Context.current()).isSameAs(Context.root());
    }

    @Test
    void spansFollowTheMessagingConventions() {
        hooks.resend(
                properties("traceparent", TRACEPARENT, "UNIQ_KEY", "m1", "TAGS", "remind", "KEYS", "k1 k2"),
                consumed -> consumed);
        assertThat(telemetry.spans())
                .extracting(span -> span.getKind() + " " + span.getName())
                .containsExactly("PRODUCER send alerts", "CONSUMER process alerts");
        assertThat(telemetry.spans().get(0).getParentSpanId())
                .isEqualTo(telemetry.spans().get(1).getSpanId());
        Map<String, Object> attributes = new HashMap<>();
        telemetry.spans().get(1).getAttributes().forEach((key, value) -> attributes.put(key.getKey(), value));
        assertThat(attributes)
                .containsOnly(
                        entry("messaging.system", "rocketmq"),
                        entry("messaging.operation.name", "process"),
                        entry("messaging.operation.type", "process"),
                        entry("messaging.destination.name", TOPIC),
                        entry("messaging.consumer.group.name", GROUP),
                        entry("messaging.message.id", "m1"),
                        entry("messaging.rocketmq.message.tag", "remind"),
                        entry("messaging.rocketmq.message.keys", Arrays.asList("k1", "k2")),
                        entry("messaging.rocketmq.message.type", "normal"),
                        entry("hopbound.chain.id", TRACE),
                        entry("hopbound.chain.hops", 1L));
    }

    @Test
    void theMdcIsSetAroundTheListenerBesideTheApplicationsEntries() {
        Map<String, String> seen = new HashMap<>();
        MDC.put("chain_id", "outer");
        try {
            hooks.consume(
                    () -> {
                        seen.putAll(MDC.getCopyOfContextMap());
                        throw new IllegalStateException();
                    },
                    delivered(properties("traceparent", TRACEPARENT, "rpcId", path(500), "reqId", "r-1")));
            assertThat(MDC.getCopyOfContextMap()).containsOnly(entry("chain_id", "outer"));
        } finally {
            MDC.clear();
        }
        assertThat(seen)
                .containsEntry("trace_id", telemetry.spans().get(0).getTraceId())
                .containsEntry("chainId", TRACE)
                .containsEntry("reqId", "r-1")
                .containsEntry("chain_id", "outer");
        assertThat(seen.get("rpcId")).startsWith("1.0.").endsWith(".200000500");
    }

    @Test
    void boundOnlyHooksLogTheSendersTracePastTheCap() {
        List<String> seen = new ArrayList<>();
        telemetry
                .hooks(builder -> builder.setMdcEnabled(true).setBoundOnly(true))
                .consume(
                        () -> seen.add(MDC.get("trace_id")),
                        delivered(properties("traceparent", TRACEPARENT, "rpcId", path(500))));
        assertThat(seen).containsExactly(TRACE);
    }

    @Test
    @SwallowsFailures
    void theHopListenerSeesARunawayLoopAndCannotHurtIt() {
        List<Integer> seen = new ArrayList<>();
        Hooks watching = telemetry.hooks(builder -> builder.setHopListener(3, (message, chain) -> {
            seen.add(chain.getHops());
            throw new AssertionError();
        }));
        Map<String, String> sent = properties("traceparent", TRACEPARENT);
        for (int i = 0; i < 5; i++) {
            sent = watching.resend(sent, consumed -> consumed);
        }
        assertThat(seen).containsExactly(4, 5);
    }

    @Test
    void processingTheListenersOnlyMessageAddsNoSecondSpanButKeepsItsFailure() {
        MessageExt message = delivered(properties("traceparent", TRACEPARENT));
        hooks.consume(
                () -> {
                    try (ProcessScope scope = hooks.tracing.process(GROUP, message)) {
                        scope.fail(new IOException());
                    }
                    return true;
                },
                message);
        assertThat(telemetry.errorTypes()).containsExactly("java.io.IOException");
    }
}
