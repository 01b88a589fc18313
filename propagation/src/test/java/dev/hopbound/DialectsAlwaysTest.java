package dev.hopbound;

import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hop;
import static dev.hopbound.Fixtures.sizeOf;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectsAlwaysTest {
    @ParameterizedTest
    @CsvSource({
        "etrace, rpcId",
        "EagleEye, EagleEye-RpcID",
        "sofa, SOFA_TRACER_CONTEXT",
        "pradar, p-pradar-rpcid",
        "tlog, tlogSpanId",
        "dotnet, Request-Id"
    })
    void aChainThatCameWithoutADialectGetsItAndKeepsItsSize(String dialect, String pathKey) {
        HopboundPropagator propagator = always(dialect);
        Map<String, String> first = hop(propagator, carrier("traceparent", TRACEPARENT));
        Map<String, String> second = hop(propagator, first);

        assertThat(first).containsKey(pathKey);
        assertThat(second.keySet()).isEqualTo(first.keySet());
        assertThat(sizeOf(second)).isEqualTo(sizeOf(first));

        second.keySet().removeIf(key -> key.startsWith("trace"));
        Chain throughAnOldService = Chain.fromContext(extract(propagator, second));
        assertThat(throughAnOldService.getId()).isEqualTo(TRACE);
        assertThat(throughAnOldService.getHops()).isEqualTo(3);
    }

    @Test
    void aLegacyTraceIdThatCameServesTheAddedDialectToo() {
        assertThat(hop(always("tlog"), carrier("rpcId", "1.1", "reqId", "abc-7")))
                .containsEntry("tlogTraceId", "abc-7");
    }

    @Test
    void anApplicationsValueUnderItsKeyStays() {
        Map<String, String> message = carrier("rpcId", "42");
        always("etrace")
                .editor(new PlainCarrier(), SizeLimits.none())
                .inject(extract("traceparent", TRACEPARENT), message);
        assertThat(message).containsEntry("rpcId", "42").doesNotContainKey("reqId");
    }

    @Test
    void anUnknownDialectIsRefused() {
        assertThatThrownBy(() -> always("eagle")).hasMessageContainingAll("otel.hopbound.dialects.always", "eagle");
    }

    private static HopboundPropagator always(String dialects) {
        return HopboundPropagator.builder()
                .applySettings(singletonMap("otel.hopbound.dialects.always", dialects)::get)
                .build();
    }
}
