package dev.hopbound.conformance;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.propagation.W3CBaggagePropagator;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** A service with an SDK of its own, which remembers what its last hop saw. */
final class TracedService {
    private final InMemorySpanExporter spans = InMemorySpanExporter.create();
    private final CarrierService<Map<String, String>> service;

    final Map<String, String> baggage = new HashMap<>();

    private TracedService(Function<SdkTracerProviderBuilder, OpenTelemetry> setUp) {
        OpenTelemetry sdk =
                setUp.apply(SdkTracerProvider.builder().addSpanProcessor(SimpleSpanProcessor.create(spans)));
        service = new CarrierService<>(
                sdk.getTracer("test"),
                sdk.getPropagators().getTextMapPropagator(),
                LinkedHashMap::new,
                message -> message,
                MapGetter.INSTANCE,
                Map::put);
    }

    static TracedService upgraded() {
        return new TracedService(provider -> HopboundSdk.builder(
                        provider, Sampler.parentBased(Sampler.alwaysOn()), HopboundPropagator.create())
                .build());
    }

    static TracedService stock() {
        return new TracedService(provider -> OpenTelemetrySdk.builder()
                .setTracerProvider(provider.build())
                .setPropagators(ContextPropagators.create(TextMapPropagator.composite(
                        W3CTraceContextPropagator.getInstance(), W3CBaggagePropagator.getInstance())))
                .build());
    }

    Map<String, String> resend(Map<String, String> received) {
        spans.reset();
        baggage.clear();
        return service.consumeAndResend(
                received, false, () -> Baggage.current().forEach((key, entry) -> baggage.put(key, entry.getValue())));
    }

    SpanData consumerSpan() {
        return spans.getFinishedSpanItems().get(1);
    }

    /** Returns the id of the span that the last hop followed: its parent, or at the depth cap its link. */
    String senderSpanId() {
        SpanData span = consumerSpan();
        return span.getLinks().isEmpty()
                ? span.getParentSpanId()
                : span.getLinks().get(0).getSpanContext().getSpanId();
    }
}
