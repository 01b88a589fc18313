package dev.hopbound.sdk;

import static java.util.Objects.requireNonNull;

import dev.hopbound.HopboundPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.OpenTelemetrySdkBuilder;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;

/**
 * Sets Hopbound up in an SDK that is built by hand. With autoconfiguration, {@code otel.propagators=hopbound} does the
 * same.
 */
public final class HopboundSdk {
    private HopboundSdk() {}

    /**
     * Returns an SDK builder with the propagator, and with a tracer provider that has Hopbound's parts added.
     *
     * @param tracerProvider your processors, resource and so on; it is built here, and its sampler is replaced
     * @param sampler your sampler
     */
    public static OpenTelemetrySdkBuilder builder(
            SdkTracerProviderBuilder tracerProvider, Sampler sampler, HopboundPropagator propagator) {
        requireNonNull(propagator, "propagator");
        return OpenTelemetrySdk.builder()
                .setPropagators(ContextPropagators.create(propagator))
                .setTracerProvider(tracerProvider
                        .setSampler(sampler(sampler))
                        .addSpanProcessor(spanProcessor())
                        .build());
    }

    /**
     * For frameworks that build the SDK: wraps a sampler so that a chain keeps its decision across the depth cap, and
     * so that one that arrives without a decision gets one.
     */
    public static Sampler sampler(Sampler delegate) {
        return requireNonNull(delegate, "sampler") instanceof ChainSampler ? delegate : new ChainSampler(delegate);
    }

    /** For frameworks that build the SDK: returns the processor that gives spans their chain attributes and link. */
    public static SpanProcessor spanProcessor() {
        return new ChainSpanProcessor();
    }
}
