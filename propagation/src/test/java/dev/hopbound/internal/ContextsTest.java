package dev.hopbound.internal;

import static dev.hopbound.Fixtures.CHAIN;
import static dev.hopbound.Fixtures.OTHER_SPAN;
import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.contextOf;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hb;
import static dev.hopbound.Fixtures.inject;
import static dev.hopbound.Fixtures.path;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.Chain;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import org.junit.jupiter.api.Test;

/** Sending a message that already holds a context. */
class ContextsTest {
    private static final String OTHER_TRACEPARENT = "00-" + CHAIN + "-" + OTHER_SPAN + "-01";

    private final Context current = contextOf(TraceState.getDefault());

    @Test
    void aMessageWithNoContextChangesNothing() {
        assertThat(Contexts.parentOf(current, Context.root(), false)).isSameAs(current);
    }

    @Test
    void withNoCurrentSpanTheMessagesContextIsTheParent() {
        Context baggageOnly = extract("baggage", "a=current");
        assertThat(inject(Contexts.parentOf(
                        baggageOnly,
                        extract(
                                "traceparent",
                                TRACEPARENT,
                                "tracestate",
                                hb(5, 5),
                                "rpcId",
                                "1.1",
                                "baggage",
                                "a=message,b=1"),
                        false)))
                .containsEntry("tracestate", hb(6, 6))
                .containsEntry("baggage", "b=1,a=current")
                .containsKey("rpcId");
        assertThat(inject(Contexts.parentOf(baggageOnly, extract("traceparent", TRACEPARENT), false)))
                .containsEntry("traceparent", TRACEPARENT)
                .containsEntry("baggage", "a=current");
    }

    @Test
    void aFreshSpanTakesOverTheMessagesChainAndFormats() {
        Context message = extract("uber-trace-id", CHAIN + ":b:0:1", "uberctx-a", "x%3Ay", "rpcId", path(5_000));
        assertThat(inject(Contexts.parentOf(current, message, false)))
                .containsEntry("traceparent", TRACEPARENT)
                .containsEntry("tracestate", hb(5_001, 1))
                .containsEntry("uberctx-a", "x%3Ay")
                .containsKeys("uber-trace-id", "rpcId");
        assertThat(Chain.fromContext(Contexts.parentOf(current, extract("rpcId", path(7)), false)))
                .hasToString("Chain{id=" + TRACE + ", hops=7, depth=0}");
    }

    @Test
    void aSpanWithAChainKeepsItAndTakesTheHigherCount() {
        Context consumer = extract(
                "traceparent",
                TRACEPARENT,
                "tracestate",
                hb(20, 10),
                "uberctx-a",
                "x%3Ay",
                "tlogSpanId",
                "0",
                "tlogTraceId",
                "t");
        assertThat(inject(Contexts.parentOf(
                        consumer,
                        extract("traceparent", OTHER_TRACEPARENT, "rpcId", path(30), "reqId", "r", "baggage", "b=1"),
                        false)))
                .containsEntry("tracestate", hb(31, 11))
                .containsEntry("uberctx-a", "x%3Ay")
                .containsKeys("rpcId", "reqId", "tlogSpanId", "tlogTraceId");
        assertThat(inject(Contexts.parentOf(consumer, extract("traceparent", OTHER_TRACEPARENT), false)))
                .isEqualTo(inject(consumer));
    }

    @Test
    void onACopyWhatTheApplicationChangedStaysChanged() {
        Context consumer = extract("traceparent", TRACEPARENT, "baggage", "token=s,attempt=1");
        Context withoutToken = consumer.with(
                Baggage.fromContext(consumer).toBuilder().remove("token").build());
        assertThat(inject(Contexts.parentOf(withoutToken, consumer, false))).containsEntry("baggage", "attempt=1");
        assertThat(inject(Contexts.parentOf(
                        withoutToken, extract("traceparent", TRACEPARENT, "baggage", "token=s,attempt=2"), false)))
                .containsEntry("baggage", "attempt=2");
        assertThat(inject(Contexts.parentOf(
                        consumer.with(Baggage.empty()),
                        extract("traceparent", TRACEPARENT, "baggage", "token=s,b=1"),
                        false)))
                .containsEntry("baggage", "b=1");
    }

    @Test
    void aPendingRolloverSurvives() {
        Context capped = extract("traceparent", TRACEPARENT, "tracestate", hb(500, 100));
        assertThat(inject(Contexts.parentOf(capped, capped, false))).isEqualTo(inject(capped));
    }

    @Test
    void aContextHasAnAnchorIfItsChainCameWithAPath() {
        assertThat(Contexts.anchorOf(extract("traceparent", TRACEPARENT, "rpcId", "app|7.1")))
                .isEqualTo("7.0.1003846.3009134.3687671.200000002");
        assertThat(Contexts.anchorOf(extract("rpcId", "app|7.1"))).isNull();
        assertThat(Contexts.anchorOf(current)).isNull();
    }
}
