package dev.hopbound;

import static dev.hopbound.Fixtures.CHAIN;
import static dev.hopbound.Fixtures.OTHER_SPAN;
import static dev.hopbound.Fixtures.SPAN;
import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hb;
import static dev.hopbound.Fixtures.hop;
import static dev.hopbound.Fixtures.inject;
import static dev.hopbound.Fixtures.repeat;
import static dev.hopbound.Fixtures.spanOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.context.Context;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JaegerTest {
    private static final String ANCHOR = "1.0.1003846.3009134.3687671.200000005";

    @ParameterizedTest
    @CsvSource({
        "abc%3Adef%3A0%3A1, 1",
        "abc%3adef%3a0%3a3, 1",
        "ABC:DEF:0:0000000B, 1",
        "abc:def:1234567812345678:10, 0"
    })
    void shortEncodedAndUpperCaseIdsAreWrittenPlainAndFullWidth(String header, int sampled) {
        assertThat(hop("Uber-Trace-Id", header))
                .containsEntry("uber-trace-id", repeat("0", 29) + "abc:" + repeat("0", 13) + "def:0:" + sampled);
    }

    @Test
    void theLongestHeaderIsRead() {
        assertThat(spanOf(extract("uber-trace-id", TRACE + "%3A" + SPAN + "%3A" + SPAN + "%3A00000001"))
                        .getSpanId())
                .isEqualTo(SPAN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a:b:0",
                "a:b:0:",
                "a:b:0:1:",
                ":b:0:1",
                "0:b:0:1",
                "a:0:0:1",
                "a;b;0;1",
                "a:b:0:123456789",
                "a:12345678123456781:0:1",
                "a%3b%3A0%3A1"
            })
    void aMalformedHeaderIsIgnored(String header) {
        assertThat(extract("uber-trace-id", header)).isSameAs(Context.root());
        assertThat(hop("uber-trace-id", header, "traceparent", TRACEPARENT))
                .containsOnlyKeys("traceparent", "tracestate");
    }

    @Test
    void itIsWrittenOnlyIfItCameOrIsAskedFor() {
        assertThat(hop("traceparent", TRACEPARENT)).doesNotContainKey("uber-trace-id");
        assertThat(hop(
                        HopboundPropagator.builder().setJaegerAlways(true).build(),
                        carrier("traceparent", TRACEPARENT, "baggage", "a=1")))
                .containsEntry("uber-trace-id", TRACE + ":" + SPAN + ":0:1")
                .containsEntry("uberctx-a", "1");
    }

    @Test
    void anUpdatedJaegerHeaderBeatsACopiedTraceparent() {
        Context context = extract(
                "traceparent", "00-" + TRACE + "-" + SPAN + "-03",
                "tracestate", hb(5, 3) + ",a=1",
                "uber-trace-id", TRACE + ":" + OTHER_SPAN + ":0:0");
        assertThat(inject(context))
                .containsEntry("traceparent", "00-" + TRACE + "-" + OTHER_SPAN + "-02")
                .containsEntry("tracestate", "hb=10-00000007-00005-" + CHAIN + "-07d3e6b1,a=1");
    }

    @Test
    void theRandomFlagDoesNotPassToAnotherTrace() {
        Context context = extract(
                "traceparent",
                "00-" + TRACE + "-" + SPAN + "-03",
                "tracestate",
                hb(5, 3),
                "uber-trace-id",
                "abc:" + OTHER_SPAN + ":0:1");
        assertThat(spanOf(context).getTraceFlags().asHex()).isEqualTo("01");
    }

    @Test
    void anUpdatedTraceparentBeatsACopiedJaegerHeader() {
        Context context = extract(
                "traceparent",
                "00-" + TRACE + "-" + OTHER_SPAN + "-01",
                "tracestate",
                hb(5, 3),
                "uber-trace-id",
                TRACE + ":" + SPAN + ":0:1");
        assertThat(spanOf(context).getSpanId()).isEqualTo(OTHER_SPAN);
        assertThat(Chain.fromContext(context).getHops()).isEqualTo(6);
    }

    @Test
    void withNothingToTellThemApartTraceparentWins() {
        assertThat(spanOf(extract("traceparent", TRACEPARENT, "uber-trace-id", TRACE + ":" + OTHER_SPAN + ":0:1"))
                        .getSpanId())
                .isEqualTo(SPAN);
    }

    @Test
    void anAnchorTellsThemApartWhenTracestateIsGone() {
        Context context = extract(
                "traceparent", TRACEPARENT, "uber-trace-id", TRACE + ":" + OTHER_SPAN + ":0:1", "rpcId", ANCHOR);
        assertThat(spanOf(context).getSpanId()).isEqualTo(OTHER_SPAN);
        assertThat(Chain.fromContext(context).getHops()).isEqualTo(6);
    }

    @Test
    void aTraceparentWithBadIdsGivesWayAndTakesItsTracestateAlong() {
        Context context = extract(
                "traceparent",
                TRACEPARENT.replace(TRACE, repeat("0", 32)),
                "tracestate",
                hb(5, 3),
                "uber-trace-id",
                TRACE + ":" + OTHER_SPAN + ":0:1");
        assertThat(Chain.fromContext(context)).hasToString("Chain{id=" + TRACE + ", hops=1, depth=1}");
    }

    @Test
    void headersThatAgreeAddNoHop() {
        Context context = extract(
                "traceparent", TRACEPARENT, "tracestate", hb(5, 3), "uber-trace-id", TRACE + ":" + SPAN + ":0:1");
        assertThat(inject(context))
                .containsEntry("tracestate", hb(6, 4))
                .containsEntry("uber-trace-id", TRACE + ":" + SPAN + ":0:1");
    }

    @Test
    void tracestateMeansNothingWithoutTraceparent() {
        assertThat(Chain.fromContext(extract("uber-trace-id", TRACE + ":" + SPAN + ":0:1", "tracestate", hb(5, 3)))
                        .getHops())
                .isEqualTo(1);
    }
}
