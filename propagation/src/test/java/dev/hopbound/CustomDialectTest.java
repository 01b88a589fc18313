package dev.hopbound;

import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.hop;
import static dev.hopbound.Fixtures.repeat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CustomDialectTest {
    private static final Dialect ACME = Dialect.builder("acme")
            .pathKey("X-Acme-Span")
            .root("7")
            .traceIdKey("x-acme-trace")
            .sampledKey("x-acme-sampled")
            .baggageKey("x-acme-data")
            .neverShedKey("x-acme-shadow")
            .build();

    private final Map<String, String> settings = carrier(
            "otel.hopbound.custom.dialects", "acme",
            "otel.hopbound.dialect.acme.path.key", "X-Acme-Span",
            "otel.hopbound.dialect.acme.root", "7",
            "otel.hopbound.dialect.acme.trace.id.key", "x-acme-trace",
            "otel.hopbound.dialect.acme.sampled.key", "x-acme-sampled",
            "otel.hopbound.dialect.acme.baggage.keys", "x-acme-data",
            "otel.hopbound.dialect.acme.never.shed.keys", "x-acme-shadow");

    private final Map<String, String> received = carrier(
            "x-acme-span", "root" + repeat(".1", 89),
            "x-acme-trace", "T1",
            "x-acme-sampled", "true",
            "x-acme-data", "lane=blue",
            "x-acme-shadow", "1");

    @Test
    void aDialectFromTheBuilderOrFromSettingsIsReadLikeABuiltInOne() {
        HopboundPropagator built = HopboundPropagator.builder().addDialect(ACME).build();
        Map<String, String> sent = hop(built, received);
        assertThat(sent.get("x-acme-span")).startsWith("7.0.").endsWith(".200000091");
        assertThat(sent)
                .containsEntry("x-acme-trace", "T1")
                .containsEntry("x-acme-sampled", "true")
                .containsEntry("x-acme-data", "lane=blue")
                .containsEntry("x-acme-shadow", "1");
        assertThat(hop(fromSettings(), received)).isEqualTo(sent);
        assertThat(built.fields()).contains("X-Acme-Span", "rpcId");
    }

    @Test
    void onlyItsMarkIsNeverShed() {
        Map<String, String> sent = carrier();
        HeaderEditor<Map<String, String>> editor = fromSettings().editor(new PlainCarrier(), SizeLimits.ofBytes(0));
        editor.inject(editor.extract(received), sent);
        assertThat(sent).containsOnlyKeys("x-acme-shadow");
    }

    @Test
    void itsOwnRootIsAPathByItself() {
        assertThat(hop(fromSettings(), carrier("x-acme-span", "7"))).containsKey("x-acme-span");
        assertThat(hop(fromSettings(), carrier("x-acme-span", "8"))).isEmpty();
    }

    @Test
    void itSaysWhatATestKitNeeds() {
        assertThat(ACME.getPathKey()).isEqualTo("X-Acme-Span");
        assertThat(ACME.getTraceIdKey()).isEqualTo("x-acme-trace");
        assertThat(ACME.getNeverShedKeys()).containsExactly("x-acme-shadow");
    }

    @ParameterizedTest
    @CsvSource({
        "custom.dialects, Acme, custom.dialects",
        "dialect.acme.path.key, ' ', dialect.acme.path.key",
        "dialect.acme.path.key, a b, dialect.acme.path.key",
        "dialect.acme.path.key, RPCID, dialect.acme",
        "dialect.acme.root, 07, dialect.acme.root",
        "dialect.acme.root, 1.1, dialect.acme.root",
        "dialect.acme.trace.id.key, x-acme-span, dialect.acme.trace.id.key",
        "dialect.acme.never.shed.keys, uberctx-a, dialect.acme"
    })
    void aBadValueNamesItsSetting(String setting, String value, String named) {
        settings.put("otel.hopbound." + setting, value);
        assertThatThrownBy(this::fromSettings)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("otel.hopbound." + named + ' ');
    }

    private HopboundPropagator fromSettings() {
        return HopboundPropagator.builder().applySettings(settings::get).build();
    }
}
