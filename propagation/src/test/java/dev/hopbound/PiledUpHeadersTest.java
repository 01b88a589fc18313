package dev.hopbound;

import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.hop;
import static org.assertj.core.api.Assertions.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tracing headers that a copied message has more than once, or that were joined with commas. */
class PiledUpHeadersTest {
    /** A well-formed value of each, in which # stands for a digit that differs from hop to hop. */
    private static final Map<String, String> SINGLE = carrier(
            "b3", "80f198ee56343ba864fe8b2a57d3eff7-e457b5a2e4d86bd#-1-05e3ac9a4f6e3b90",
            "X-B3-TraceId", "80f198ee56343ba864fe8b2a57d3eff#",
            "x-b3-spanid", "e457b5a2e4d86bd#",
            "X-B3-ParentSpanId", "05e3ac9a4f6e3b9#",
            "sw8", "1-dHJhY2U=-c2VnbWVudA==-#-c2VydmljZQ==-aW5zdGFuY2U=-L29yZGVycw==-MTI3LjAuMC4x",
            "sw8-x", "0-160000000000#",
            "x-datadog-trace-id", "727740706125464537#",
            "x-datadog-parent-id", "520851217131840354#",
            "sentry-trace", "771a43a4192642f0b136d5159a501700-b7ad6b716920333#-1",
            "X-Amzn-Trace-Id", "Root=1-5759e988-bd862e3fe1be46a994272793;Parent=53995c3f42cd8ad#;Sampled=1;Tags=a,b",
            "X-INSTANA-T", "7fa8b643c98711e#",
            "X_INSTANA_S", "ff1938c2b29a801#",
            "X-INSTANA-L", "1,correlationType=web;correlationId=123456789#",
            "elastic-apm-traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b716920333#-01",
            "ot-tracer-spanid", "e457b5a2e4d86bd#");

    private final HeaderEditor<List<Map.Entry<String, Object>>> editor =
            HopboundPropagator.create().editor(new Pairs(), SizeLimits.none());

    @ParameterizedTest
    @EnumSource
    void aSingleValueStaysByteForByte(Way way) {
        SINGLE.forEach((key, value) ->
                assertThat(edited(way, key, value.replace('#', '1'))).containsExactly(value.replace('#', '1')));
    }

    @ParameterizedTest
    @EnumSource
    void ofRepeatedValuesTheNewestStays(Way way) {
        SINGLE.forEach((key, value) -> assertThat(
                        edited(way, key, value.replace('#', '1'), value.replace('#', '2'), value.replace('#', '3')))
                .containsExactly(value.replace('#', '3')));
    }

    @ParameterizedTest
    @EnumSource
    void ofJoinedValuesTheNewestStays(Way way) {
        SINGLE.forEach((key, value) -> assertThat(edited(
                        way,
                        key,
                        value.replace('#', '1') + "," + value.replace('#', '2') + ", " + value.replace('#', '3')))
                .containsExactly(value.replace('#', '3')));
    }

    @ParameterizedTest
    @EnumSource
    void bytesAndValuesWithCommasOfTheirOwnAreNotSplit(Way way) {
        byte[] newest = {0, ',', -1};
        assertThat(edited(way, "elasticapmtraceparent", new byte[] {0, -2}, newest))
                .containsExactly(newest);
        assertThat(edited(way, "ot-baggage-tags", "a", "a,b")).containsExactly("a,b");
    }

    @ParameterizedTest
    @EnumSource
    void aListKeepsEachKeyOnceWithItsNewestValue(Way way) {
        assertThat(edited(way, "baggage", "user=7,sentry-rate=1,sentry-rate=2,sentry-rate=3"))
                .singleElement(as(STRING))
                .satisfies(list -> assertThat(list.split(",")).containsExactlyInAnyOrder("user=7", "sentry-rate=3"));
        assertThat(edited(way, "Correlation-Context", "a=1, b=2, a=3")).containsExactly("a=3,b=2");
        assertThat(edited(way, "sw8-correlation", "YQ==:MQ==,YQ==:Mg==")).containsExactly("YQ==:Mg==");
        assertThat(edited(way, "x-datadog-tags", "_dd.p.dm=-1", "_dd.p.tid=6,_dd.p.dm=-3"))
                .containsExactly("_dd.p.dm=-3,_dd.p.tid=6");
    }

    @ParameterizedTest
    @EnumSource
    void aListThatIsSplitOverHeadersLosesNothing(Way way) {
        List<Map.Entry<String, Object>> message = Pairs.of(
                "traceparent",
                TRACEPARENT,
                "baggage",
                "a=1",
                "tracestate",
                "x=1",
                "baggage",
                "b=2",
                "tracestate",
                "y=2");

        way.edit(editor, message);

        assertThat(Pairs.values(message, "baggage")).containsExactly("a=1,b=2");
        assertThat(Pairs.values(message, "tracestate"))
                .singleElement(as(STRING))
                .contains("x=1", "y=2");
    }

    @ParameterizedTest
    @EnumSource
    void whatIsTheApplicationsStays(Way way) {
        assertThat(edited(way, "retry-count", "1", "2,2")).containsExactly("1", "2,2");
        assertThat(edited(way, "baggage", "two bags, two bags")).containsExactly("two bags, two bags");
        assertThat(edited(way, "baggage-claim", "one", "two")).containsExactly("one", "two");
    }

    @Test
    void baggageAfterHundredsOfRepeatsIsStillRead() {
        assertThat(hop("baggage", Fixtures.repeat("sentry-rate=1,", 400) + "sentry-rate=2,user=7")
                        .get("baggage")
                        .split(","))
                .containsExactlyInAnyOrder("sentry-rate=2", "user=7");
    }

    private List<Object> edited(Way way, String key, Object... values) {
        List<Map.Entry<String, Object>> message = Pairs.of();
        Arrays.asList(values).forEach(value -> message.add(entry(key, value)));
        way.edit(editor, message);
        assertThat(editor.bound(message).hasChanged())
                .as("a second edit of %s", key)
                .isFalse();
        return Pairs.values(message, key);
    }

    @Test
    void aTracersNewVersionOfATracestateStaysInFront() {
        List<Map.Entry<String, Object>> message = Pairs.of("tracestate", "x=1,old=1", "tracestate", "y=2,x=2");

        editor.bound(message);

        assertThat(Pairs.values(message, "tracestate")).containsExactly("y=2,x=2,old=1");
    }
}
