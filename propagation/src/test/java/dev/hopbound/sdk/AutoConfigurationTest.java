package dev.hopbound.sdk;

import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.contextOf;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hb;
import static dev.hopbound.Fixtures.inject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.HopboundPropagator;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AutoConfigurationTest {
    private final InMemorySpanExporter exporter = InMemorySpanExporter.create();

    @ParameterizedTest
    @ValueSource(strings = {"hopbound", "tracecontext,baggage,hopbound", "hopbound,tracecontext"})
    void theNameAloneSwitchesEverythingOn(String propagators) {
        try (OpenTelemetrySdk sdk = sdk(
                "otel.propagators",
                propagators,
                "otel.hopbound.depth.cap",
                "5",
                "otel.traces.sampler",
                "parentbased_always_off")) {
            TextMapPropagator propagator = sdk.getPropagators().getTextMapPropagator();
            assertThat(propagator).isInstanceOf(HopboundPropagator.class);
            Context parent = extract(propagator, carrier("traceparent", TRACEPARENT, "tracestate", hb(5, 5)));
            sdk.getTracer("test").spanBuilder("s").setParent(parent).startSpan().end();
            assertThat(exporter.getFinishedSpanItems())
                    .singleElement()
                    .satisfies(span -> assertThat(span.getLinks()).hasSize(1));
            assertThat(inject(propagator, parent)).doesNotContainKey("uber-trace-id");
        }
    }

    @Test
    void jaegerInTheListMeansThatItsHeaderIsAlwaysWritten() {
        Context context = contextOf(TraceState.getDefault());
        try (OpenTelemetrySdk listed = sdk("otel.propagators", "hopbound,jaeger");
                OpenTelemetrySdk overruled =
                        sdk("otel.propagators", "hopbound,jaeger", "otel.hopbound.jaeger.always", "false")) {
            assertThat(inject(listed.getPropagators().getTextMapPropagator(), context))
                    .containsKey("uber-trace-id");
            assertThat(inject(overruled.getPropagators().getTextMapPropagator(), context))
                    .doesNotContainKey("uber-trace-id");
        }
    }

    @Test
    void b3MultiInTheListKeepsItsHeadersFromSofaTracersValues() {
        Context context = contextOf(TraceState.getDefault());
        try (OpenTelemetrySdk alone = sdk("otel.propagators", "hopbound", "otel.hopbound.dialects.always", "sofa");
                OpenTelemetrySdk withB3 =
                        sdk("otel.propagators", "hopbound,b3multi", "otel.hopbound.dialects.always", "sofa")) {
            assertThat(inject(alone.getPropagators().getTextMapPropagator(), context)
                            .get("X-B3-SpanId"))
                    .startsWith("0.0.");
            assertThat(inject(withB3.getPropagators().getTextMapPropagator(), context))
                    .containsEntry(
                            "X-B3-SpanId",
                            Span.fromContext(context).getSpanContext().getSpanId())
                    .containsKey("SOFA_TRACER_CONTEXT");
        }
    }

    @Test
    void theJarAloneChangesNothing() {
        try (OpenTelemetrySdk sdk = sdk("otel.propagators", "tracecontext")) {
            sdk.getTracer("test").spanBuilder("s").startSpan().end();
            assertThat(exporter.getFinishedSpanItems().get(0).getAttributes().isEmpty())
                    .isTrue();
            assertThat(sdk.getSdkTracerProvider().getSampler().getDescription()).doesNotContain("Hopbound");
            assertThat(sdk.getPropagators().getTextMapPropagator().fields())
                    .containsExactly("traceparent", "tracestate");
        }
    }

    @Test
    void aBadSettingStopsTheSdk() {
        assertThatThrownBy(() -> sdk("otel.propagators", "hopbound", "otel.hopbound.depth.cap", "0"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("otel.hopbound.depth.cap");
    }

    @Test
    void aSamplerIsWrappedOnce() {
        assertThat(HopboundSdk.sampler(HopboundSdk.sampler(Sampler.alwaysOn())))
                .hasToString("Hopbound{AlwaysOnSampler}");
    }

    private OpenTelemetrySdk sdk(String... settings) {
        Map<String, String> properties = carrier(settings);
        properties.putAll(
                carrier("otel.traces.exporter", "none", "otel.metrics.exporter", "none", "otel.logs.exporter", "none"));
        return AutoConfiguredOpenTelemetrySdk.builder()
                .disableShutdownHook()
                .addPropertiesSupplier(() -> properties)
                .addTracerProviderCustomizer(
                        (builder, config) -> builder.addSpanProcessor(SimpleSpanProcessor.create(exporter)))
                .build()
                .getOpenTelemetrySdk();
    }
}
