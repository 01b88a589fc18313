package dev.hopbound;

import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.hop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @Test
    void everySettingIsApplied() {
        Map<String, String> settings = carrier(
                "otel.hopbound.depth.cap", " 3 ",
                "otel.hopbound.path.policy", "Preserve",
                "otel.hopbound.dialects", "etrace, ,",
                "otel.hopbound.path.keys", "x-span",
                "otel.hopbound.baggage.max.bytes", "5",
                "otel.hopbound.baggage.protected.keys", "pp",
                "otel.hopbound.jaeger.always", "TRUE");
        HopboundPropagator propagator =
                HopboundPropagator.builder().applySettings(settings::get).build();
        Map<String, String> sent = hop(
                propagator,
                carrier(
                        "traceparent",
                        TRACEPARENT,
                        "x-span",
                        "0.1.1",
                        "rpcId",
                        "1.1",
                        "tlogSpanId",
                        "0",
                        "baggage",
                        "a=1,pp=12"));
        assertThat(sent)
                .containsEntry("x-span", "0.1.1.1")
                .containsEntry("baggage", "pp=12")
                .containsKeys("uber-trace-id", "rpcId")
                .doesNotContainKey("tlogSpanId");
        assertThat(sent.get("traceparent")).doesNotContain(TRACE);
    }

    @Test
    void blankAndBorderlineValuesAreAccepted() {
        Map<String, String> settings = carrier(
                "otel.hopbound.depth.cap",
                "1",
                "otel.hopbound.path.policy",
                " ",
                "otel.hopbound.baggage.max.bytes",
                "0",
                "otel.hopbound.jaeger.always",
                "false");
        HopboundPropagator propagator =
                HopboundPropagator.builder().applySettings(settings::get).build();
        assertThat(hop(propagator, carrier("traceparent", TRACEPARENT, "baggage", "a=1")))
                .containsOnlyKeys("traceparent", "tracestate");
    }

    @ParameterizedTest
    @CsvSource({
        "depth.cap, 0",
        "depth.cap, 100000",
        "depth.cap, many",
        "path.policy, keep",
        "dialects, zipkin",
        "path.keys, a b",
        "path.keys, TraceParent",
        "path.keys, reqId",
        "path.keys, uberctx-x",
        "baggage.max.bytes, -1",
        "baggage.max.bytes, 8193",
        "baggage.protected.keys, a=b",
        "jaeger.always, yes"
    })
    void aBadValueNamesItsSetting(String setting, String value) {
        String name = "otel.hopbound." + setting;
        assertThatThrownBy(() -> HopboundPropagator.builder()
                        .applySettings(carrier(name, value)::get)
                        .build())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(name, value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'a,b'", "\"a, b\"", " 'a', 'b' ", "\"a\",b"})
    void aListMayStandInQuotes(String typed) {
        assertThat(fieldsWith("path.keys", typed)).contains("a", "b").isEqualTo(fieldsWith("path.keys", "a,b"));
    }

    @Test
    void anyValueMayStandInQuotesAndADialectInAnyCase() {
        assertThat(fieldsWith("dialects", "'EagleEye'"))
                .isEqualTo(fieldsWith("dialects", "eagleeye"))
                .contains("EagleEye-RpcID")
                .doesNotContain("tlogSpanId");
        assertThat(fieldsWith("dialects", "\"\"")).contains("tlogSpanId");
        assertThatThrownBy(() -> fieldsWith("depth.cap", "'0'")).hasMessageEndingWith("from 1 to 99999, not '0'");
        assertThatThrownBy(() -> fieldsWith("path.keys", "'a,b"))
                .hasMessage("otel.hopbound.path.keys has a quote without a partner");
    }

    private static List<String> fieldsWith(String setting, String value) {
        return new ArrayList<>(HopboundPropagator.builder()
                .applySettings(carrier("otel.hopbound." + setting, value)::get)
                .build()
                .fields());
    }

    @Test
    void aHandBuiltPropagatorStartsFromTheSystemsSettings() {
        System.setProperty("otel.hopbound.path.keys", "x-span");
        try {
            assertThat(HopboundPropagator.create().fields()).contains("x-span");
        } finally {
            System.clearProperty("otel.hopbound.path.keys");
        }
    }

    @Test
    void aBadSystemSettingCountsOnlyIfNothingOverridesIt() {
        System.setProperty("otel.hopbound.depth.cap", "many");
        try {
            HopboundPropagatorBuilder builder = HopboundPropagator.builder();
            assertThatThrownBy(builder::build).hasMessageStartingWith("otel.hopbound.depth.cap");
            assertThat(hop(builder.setDepthCap(1).build(), carrier("traceparent", TRACEPARENT))
                            .get("traceparent"))
                    .doesNotContain(TRACE);
        } finally {
            System.clearProperty("otel.hopbound.depth.cap");
        }
    }

    @Test
    void nullNamesItsSettingToo() {
        assertThatThrownBy(() -> HopboundPropagator.builder().setPathKeys(Collections.singleton(null)))
                .hasMessage("otel.hopbound.path.keys");
    }
}
