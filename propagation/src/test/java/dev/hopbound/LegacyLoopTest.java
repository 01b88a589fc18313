package dev.hopbound;

import static dev.hopbound.Fixtures.OTHER_SPAN;
import static dev.hopbound.Fixtures.SPAN;
import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hb;
import static dev.hopbound.Fixtures.hop;
import static dev.hopbound.Fixtures.inject;
import static dev.hopbound.Fixtures.path;
import static dev.hopbound.Fixtures.repeat;
import static dev.hopbound.Fixtures.spanOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Chains that come back from a service which passes on nothing but its own fields. */
class LegacyLoopTest {
    private static final String ANCHOR = "0.0.1003846.3009134.3687671.";
    /** The first half of SHA-256 of "abc", from FIPS 180. */
    private static final String DERIVED = "ba7816bf8f01cfea414140de5dae2223";

    @Test
    void aLegacyTraceIdIsHashedUnlessItAlreadyIsOne() {
        assertThat(spanOf(extract("tlogTraceId", "abc")).getTraceId()).isEqualTo(DERIVED);
        assertThat(spanOf(extract("tlogTraceId", "abc")).getSpanId()).isEqualTo(DERIVED.substring(16));
        assertThat(spanOf(extract("tlogTraceId", TRACE.toUpperCase(Locale.ROOT)))
                        .getTraceId())
                .isEqualTo(TRACE);
        assertThat(spanOf(extract("tlogTraceId", repeat("1", 16) + repeat("0", 16)))
                        .getSpanId())
                .isEqualTo("0000000000000001");
    }

    @Test
    void theFirstDialectNamesTheTrace() {
        assertThat(spanOf(extract("tlogTraceId", "x", "EagleEye-TraceID", "abc", "p-pradar-traceid", "y"))
                        .getTraceId())
                .isEqualTo(DERIVED);
        assertThat(spanOf(extract(
                                "sftc_head",
                                "tcid=x",
                                "SOFA_TRACER_CONTEXT",
                                "tcid=abc",
                                "STREAM_SPAM_CONTEXT_SOFA",
                                "tcid=y",
                                "tlogTraceId",
                                "z"))
                        .getTraceId())
                .isEqualTo(DERIVED);
    }

    @Test
    void theFurthestPathCountsAndThenTheFirstDialects() {
        assertThat(Chain.fromContext(extract("rpcId", "1.1", "tlogSpanId", "0.1.1", "p-pradar-rpcid", "0"))
                        .getHops())
                .isEqualTo(3);
        assertThat(spanOf(extract("tlogSpanId", "0.1.1", "rpcId", ANCHOR + "200000003", "p-pradar-rpcid", "0.1.1"))
                        .getSpanId())
                .isEqualTo(SPAN);
    }

    @Test
    void anAnchorAloneGivesBackSpanHopsAndDecision() {
        Context context = extract("rpcId", ANCHOR + "200016204.3.1");
        assertThat(spanOf(context).getSpanId()).isEqualTo(SPAN);
        assertThat(spanOf(context).isSampled()).isTrue();
        assertThat(Chain.fromContext(context).getHops()).isEqualTo(16_206);
        assertThat(Chain.fromContext(context).getDepth()).isZero();
        assertThat(Chain.fromContext(context).getId()).isEqualTo(spanOf(context).getTraceId());
    }

    @ParameterizedTest
    @CsvSource({
        "3, 1, 2",
        "3, s1, 2",
        "3, TRUE, 2",
        "3, 0, 1",
        "3, s0, 1",
        "3, false, 1",
        "3, maybe, 3",
        "1, 1, 1",
        "2, 0, 2"
    })
    void theAnchorsDecisionComesBeforeTheDialects(String digit, String flag, String next) {
        assertThat(hop("EagleEye-RpcID", ANCHOR + digit + "00000005", "EagleEye-Sampled", flag))
                .containsEntry("EagleEye-RpcID", ANCHOR + next + "00000006");
    }

    @Test
    void sofaStatesItsOwnDecision() {
        assertThat(spanOf(extract("sftc_head", "tcid=T&spid=0.1&sample=true&")).isSampled())
                .isTrue();
    }

    @Test
    void anOpenDecisionEndsWhenAnotherTracerUpdatesTheHeader() {
        String undecided = hb(5, 5).replace("hb=10", "hb=11");
        assertThat(hop("traceparent", TRACEPARENT, "tracestate", undecided, "rpcId", path(9))
                        .get("tracestate"))
                .startsWith("hb=11-00000010-00010");
        assertThat(hop("traceparent", TRACEPARENT.replace(SPAN, OTHER_SPAN), "tracestate", undecided)
                        .get("tracestate"))
                .startsWith("hb=10-");
        assertThat(hop("traceparent", TRACEPARENT, "rpcId", ANCHOR + "300000005")
                        .get("tracestate"))
                .startsWith("hb=11-");
    }

    @ParameterizedTest
    @CsvSource({"200000150, 51", "200000199.1, 0", "200000201, 2", "200000000, 1"})
    void withoutTracestateATraceEndsAtEachMultipleOfTheCap(String count, int depth) {
        assertThat(Chain.fromContext(
                                extract("uber-trace-id", TRACE + ":" + OTHER_SPAN + ":0:1", "rpcId", ANCHOR + count))
                        .getDepth())
                .isEqualTo(depth);
    }

    @Test
    void everyServiceFindsTheTraceThatTheLastOneWasIn() {
        HopboundPropagator propagator =
                HopboundPropagator.builder().setDepthCap(10).build();
        Map<String, String> carrier = carrier("tlogTraceId", "abc", "tlogSpanId", path(25));
        Set<String> traces = new HashSet<>();
        for (int hops = 25; hops < 125; hops += 2) {
            Context context = extract(propagator, carrier);
            assertThat(Chain.fromContext(context))
                    .hasToString("Chain{id=" + DERIVED + ", hops=" + hops + ", depth=" + hops % 10 + "}");
            traces.add(spanOf(context).getTraceId());
            carrier = carrier(
                    "tlogTraceId",
                    "abc",
                    "tlogSpanId",
                    inject(propagator, context).get("tlogSpanId") + ".1");
        }
        assertThat(traces).hasSize(11).doesNotContain(DERIVED);
    }

    @Test
    void aPathAloneStartsAChainEvenWithoutAnSdk() {
        Context context = extract("rpcId", path(500));
        assertThat(spanOf(context).isValid()).isFalse();
        Map<String, String> sent = inject(context);
        SpanContext span = spanOf(extract(HopboundPropagator.create(), sent));
        assertThat(sent.get("traceparent")).endsWith("-02");
        assertThat(sent.get("tracestate")).startsWith("hb=11-00000501-00001-" + span.getTraceId());
        assertThat(sent.get("rpcId")).endsWith(".300000501");
        assertThat(inject(context).get("traceparent"))
                .doesNotContain(span.getTraceId())
                .doesNotContain(span.getSpanId());
    }
}
