package dev.hopbound;

import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hop;
import static dev.hopbound.Fixtures.inject;
import static dev.hopbound.Fixtures.path;
import static dev.hopbound.Fixtures.repeat;
import static dev.hopbound.Fixtures.sizeOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.opentelemetry.context.Context;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectTest {
    /** {@link Fixtures#SPAN} in 20, 22 and 22 bits, each plus a million. */
    private static final String SPAN_LEVELS = ".0.1003846.3009134.3687671.";

    @ParameterizedTest
    @CsvSource({
        "rpcId, 1.1.3, 1",
        "RPCID, app|1^2~3, app|1",
        "rpcid, 告警|7.1.1, 告警|7",
        "rpcId, 01.1.1, 1",
        "rpcId, 1234567890.1.1, 1",
        "rpcId, 123456789.1.1, 123456789",
        "rpcId, 12.1.1, 12",
        "EagleEye-RpcId, 9.1.1, 9",
        "eagleeye-rpcid, 00.1.1, 0",
        "p-pradar-rpcid, 0.1.1, 0",
        "tlogSpanId, 0.1.1, 0"
    })
    void aPathIsWrittenBackAsAnAnchorUnderItsOwnKey(String key, String path, String root) {
        assertThat(hop("traceparent", TRACEPARENT, "reqId", "r1", key, path))
                .containsOnlyKeys(
                        key.equalsIgnoreCase("rpcId")
                                ? Arrays.asList("traceparent", "tracestate", key, "reqId")
                                : Arrays.asList("traceparent", "tracestate", key))
                .containsEntry(key, root + SPAN_LEVELS + "200000004");
    }

    @Test
    void anUnsafePrefixIsDropped() {
        String longest = repeat("a", 54) + "|";
        assertThat(hop("traceparent", TRACEPARENT, "rpcId", longest + "1.1").get("rpcId"))
                .startsWith(longest + "1.0.");
        for (String prefix : Arrays.asList("a" + longest, repeat("é", 28) + "|", "a\u0001|", "a\n|")) {
            assertThat(hop("traceparent", TRACEPARENT, "rpcId", prefix + "1.1"))
                    .containsEntry("rpcId", "1" + SPAN_LEVELS + "200000003");
        }
    }

    @Test
    void theWorstCaseOfTheIncidentsFormatsIs320Bytes() {
        HopboundPropagator preserving =
                HopboundPropagator.builder().setPathPolicy(PathPolicy.PRESERVE).build();
        assertThat(sizeOf(hop(
                        preserving, carrier("uber-trace-id", "a:b:0:1", "rpcId", repeat("a", 54) + "|1" + path(23)))))
                .isEqualTo(320);
    }

    @Test
    void traceIdsAndBaggageAreCarriedAsTheyCame() {
        Map<String, String> carried = carrier(
                "reqId",
                repeat("r", 128),
                "eagleeye-traceid",
                "0a1b",
                "EagleEye-Sampled",
                "s1",
                "EagleEye-UserData",
                "k=v&名=值",
                "p-pradar-traceid",
                "p1",
                "p-pradar-userdata",
                "u",
                "p-pradar-cluster-test",
                "1",
                "tlogTraceId",
                "9");
        Map<String, String> in = new HashMap<>(carried);
        in.put("rpcId", "1.1");
        assertThat(hop(HopboundPropagator.create(), in)).containsAllEntriesOf(carried);
    }

    @Test
    void unsafeOnesAreNotCarried() {
        assertThat(hop(
                        "traceparent",
                        TRACEPARENT,
                        "rpcId",
                        "1.1",
                        "reqId",
                        repeat("r", 129),
                        "tlogTraceId",
                        "a\u0002b",
                        "EagleEye-UserData",
                        "  ",
                        "tlogSpanId",
                        null))
                .containsOnlyKeys("traceparent", "tracestate", "rpcId");
    }

    @Test
    void aRequestIdAloneIsTheApplications() {
        assertThat(extract("reqId", "abc", "rpcId", "not-a-path")).isSameAs(Context.root());
        assertThat(hop("reqId", "abc", "tlogSpanId", "0.1")).doesNotContainKey("reqId");
    }

    @Test
    void aLoadTestMarkTravelsWithoutATrace() {
        assertThat(hop("p-pradar-cluster-test", "1")).containsExactly(entry("p-pradar-cluster-test", "1"));
    }

    @Test
    void ofTwoSpellingsTheFurthestStaysAndThenTheUsualOne() {
        assertThat(hop("rpcId", "1.1", "RPCID", "1.1.1")).containsKey("RPCID").doesNotContainKey("rpcId");
        assertThat(hop("RPCID", "1.1.1", "rpcId", "1.1")).containsKey("RPCID").doesNotContainKey("rpcId");
        assertThat(hop("RPCID", "1.1", "rpcId", "1.1", "RpcId", "1.1"))
                .containsOnlyKeys("traceparent", "tracestate", "rpcId");
        assertThat(hop("TLOGTRACEID", "a", "tlogTraceId", "b", "TlogTraceId", "c"))
                .containsEntry("tlogTraceId", "b")
                .hasSize(3);
        assertThat(hop("tlogtraceid", "a", "TLOGTRACEID", "b", "TlogTraceId", "c"))
                .containsEntry("TLOGTRACEID", "b")
                .hasSize(3);
    }

    @Test
    void sofaKeepsAllButItsPaths() {
        String in =
                "tcid=T1&spid=0.1.2&pspid=0.1&sample=false&sample=true&k=v%26&tcid=T2&spid=0&bad\u0001=1&=1&junk&_sys_a=b";
        assertThat(hop("traceparent", TRACEPARENT, "sftc_head", in))
                .containsEntry(
                        "sftc_head", "tcid=T1&spid=0" + SPAN_LEVELS + "200000004&pspid=&sample=false&k=v%26&_sys_a=b&");
    }

    @Test
    void sofasHttpFormIsWrittenBackEncoded() {
        assertThat(hop("traceparent", TRACEPARENT, "sftc_head", "tcid%3DT%26spid%3D0.1%26pspid%3D0%26k%3Da+b%26"))
                .containsEntry("sftc_head", "tcid%3DT%26spid%3D0" + SPAN_LEVELS + "200000003%26pspid%3D%26k%3Da+b%26");
    }

    @Test
    void sofaWithOnlyOneOfItsIds() {
        assertThat(hop("SOFA_TRACER_CONTEXT", "tcid=T&k=v&")).containsEntry("SOFA_TRACER_CONTEXT", "tcid=T&k=v&");
        assertThat(hop("traceparent", TRACEPARENT, "STREAM_SPAM_CONTEXT_SOFA", "tcid=&spid=0.1"))
                .containsEntry("STREAM_SPAM_CONTEXT_SOFA", "spid=0" + SPAN_LEVELS + "200000003&pspid=&");
        assertThat(extract("sftc_head", "k=v&")).isSameAs(Context.root());
    }

    @Test
    void sofasBaggageIsBounded() {
        String first = "a=" + repeat("v", 8_185) + "&";
        assertThat(hop("sftc_head", "tcid=T&" + first + "b=12&c=1&d=1&"))
                .containsEntry("sftc_head", "tcid=T&" + first + "c=1&");
    }

    @Test
    void usersCanNameFurtherKeysAndSwitchDialectsOff() {
        HopboundPropagator propagator = HopboundPropagator.builder()
                .setPathKeys(Arrays.asList("x-span", "TLOGSPANID", repeat("k", 64)))
                .setDialects(Collections.singleton("tlog"))
                .build();
        assertThat(propagator.fields())
                .containsExactly(
                        "traceparent",
                        "tracestate",
                        "baggage",
                        "uber-trace-id",
                        "tlogSpanId",
                        "x-span",
                        repeat("k", 64));
        assertThat(hop(
                        propagator,
                        carrier("traceparent", TRACEPARENT, "X-Span", "0.1", "rpcId", "1.1.1", repeat("K", 64), "0")))
                .containsEntry("X-Span", "0" + SPAN_LEVELS + "200000003")
                .containsOnlyKeys("traceparent", "tracestate", "X-Span", repeat("K", 64));
    }

    @Test
    void dropRemovesThePathAndKeepsTheRest() {
        HopboundPropagator propagator =
                HopboundPropagator.builder().setPathPolicy(PathPolicy.DROP).build();
        Map<String, String> first = hop(
                propagator,
                carrier(
                        "rpcId",
                        path(7),
                        "reqId",
                        "r",
                        "sftc_head",
                        "tcid=T&spid=0.1&k=v&",
                        "SOFA_TRACER_CONTEXT",
                        "spid=0"));
        for (Map<String, String> carrier : Arrays.asList(first, hop(propagator, first))) {
            assertThat(carrier)
                    .containsOnlyKeys("traceparent", "tracestate", "reqId", "sftc_head")
                    .containsEntry("sftc_head", "tcid=T&k=v&");
        }
        assertThat(first.get("tracestate")).contains("-00000008-");
    }

    @Test
    void preserveExtendsThePathUntilItWouldPass48Characters() {
        HopboundPropagator propagator =
                HopboundPropagator.builder().setPathPolicy(PathPolicy.PRESERVE).build();
        Context context = extract(propagator, carrier("traceparent", TRACEPARENT, "rpcId", "app|1.3"));
        assertThat(inject(propagator, context)).containsEntry("rpcId", "app|1.3.1");
        assertThat(inject(propagator, context)).containsEntry("rpcId", "app|1.3.2");
        assertThat(hop(propagator, carrier("traceparent", TRACEPARENT, "rpcId", path(24))))
                .containsEntry("rpcId", "1" + SPAN_LEVELS + "200000025");
    }
}
