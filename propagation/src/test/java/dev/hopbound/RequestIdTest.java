package dev.hopbound;

import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hop;
import static dev.hopbound.Fixtures.repeat;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestIdTest {
    private static final String ROOT = "|9e74f0e5-efc4-41b5-86d1-3524a43bd891.";
    private static final String HIERARCHICAL = "\\|([A-Za-z0-9+/=-]+[._#])+";

    @ParameterizedTest
    @ValueSource(strings = {"", "Request-Id"})
    void aLoopWithDotNetKeepsItsRootAndStaysShortAndValid(String pathKeys) {
        HopboundPropagator propagator = HopboundPropagator.builder()
                .applySettings(singletonMap("otel.hopbound.path.keys", pathKeys)::get)
                .build();
        Map<String, String> message = carrier("Request-Id", ROOT + repeat("bcec871c_1.", 80));
        int hops = Chain.fromContext(extract(propagator, message)).getHops();

        for (int round = 0; round < 300; round++) {
            String sent = hop(propagator, message).get("Request-Id");
            assertThat(sent).startsWith(ROOT).matches(HIERARCHICAL).hasSizeLessThan(128);
            message = carrier("Request-Id", sent + "5e0d19b7_1.");
        }

        assertThat(Chain.fromContext(extract(propagator, message)).getHops()).isEqualTo(hops + 600);
    }

    @Test
    void itsRootIsTheLegacyTraceId() {
        assertThat(Chain.fromContext(extract("request-id", "|a1b2.1.d7c4#")).getLegacyTraceId())
                .isEqualTo("a1b2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"9e74f0e5-efc4-41b5-86d1-3524a43bd891", "1.1.1.1.1.1", "|", "|a", "|a.b", "|a b.c.", "|.1."})
    void anApplicationsOwnStays(String value) {
        HeaderEditor<Map<String, String>> editor =
                HopboundPropagator.create().editor(HeaderCarrier.ofMap(), SizeLimits.none());
        for (Way way : Way.values()) {
            Map<String, String> message = carrier("Request-Id", value);
            way.edit(editor, message);
            assertThat(message).containsEntry("Request-Id", value);
        }
        assertThat(hop("Request-Id", value)).doesNotContainKey("Request-Id");
    }

    @Test
    void itIsNotWrittenOverAnApplicationsOwn() {
        Map<String, String> message = carrier("Request-Id", "order-7");
        HopboundPropagator.create()
                .editor(new PlainCarrier(), SizeLimits.none())
                .inject(extract("Request-Id", ROOT + "1."), message);
        assertThat(message).containsEntry("Request-Id", "order-7");
    }

    @Test
    void aDialectOfTheUsersTakesThePlaceOfTheBuiltInOneOfItsName() {
        Map<String, String> headers = new HashMap<>();
        headers.put("Request-Id", "|7d20aa41.1.2.");
        headers.put("Call-Path", "0.1.2");

        HopboundPropagator.builder()
                .addDialect(Dialect.builder("dotnet").pathKey("Call-Path").build())
                .build()
                .editor(HeaderCarrier.<Map<String, String>>ofMap(), SizeLimits.none())
                .bound(headers);

        assertThat(headers).containsEntry("Request-Id", "|7d20aa41.1.2.");
        assertThat(headers.get("Call-Path")).startsWith("0.0.");
    }
}
