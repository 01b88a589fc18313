package dev.hopbound.conformance;

import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.LinkData;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.opentelemetry.sdk.trace.samplers.SamplingResult;
import java.util.List;

/** The tracer that the vectors assume. It records unsampled spans too, so that their links can be checked. */
final class VectorTracer implements IdGenerator, Sampler {
    static final Tracer SAMPLES_ROOTS = create(true);
    static final Tracer DROPS_ROOTS = create(false);

    private final boolean samplesRoots;

    private VectorTracer(boolean samplesRoots) {
        this.samplesRoots = samplesRoots;
    }

    private static Tracer create(boolean samplesRoots) {
        VectorTracer parts = new VectorTracer(samplesRoots);
        return SdkTracerProvider.builder()
                .setIdGenerator(parts)
                .setSampler(HopboundSdk.sampler(parts))
                .addSpanProcessor(HopboundSdk.spanProcessor())
                .build()
                .get("vectors");
    }

    @Override
    public String generateSpanId() {
        return "b7ad6b7169203331";
    }

    @Override
    public String generateTraceId() {
        return "0af7651916cd43dd8448eb211c80319c";
    }

    @Override
    public SamplingResult shouldSample(
            Context context, String traceId, String name, SpanKind kind, Attributes attributes, List<LinkData> links) {
        SpanContext parent = Span.fromContext(context).getSpanContext();
        boolean sampled = parent.isValid() ? parent.isSampled() : samplesRoots;
        return sampled ? SamplingResult.recordAndSample() : SamplingResult.recordOnly();
    }

    @Override
    public String getDescription() {
        return "VectorTracer";
    }
}
