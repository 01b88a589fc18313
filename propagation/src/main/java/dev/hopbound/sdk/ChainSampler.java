package dev.hopbound.sdk;

import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.ReceivedState;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.data.LinkData;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.opentelemetry.sdk.trace.samplers.SamplingResult;
import java.util.List;

/** Shows the user's sampler the parent that it would have seen had the trace not been cut, or none if none decided. */
final class ChainSampler implements Sampler {
    private final Sampler delegate;

    ChainSampler(Sampler delegate) {
        this.delegate = delegate;
    }

    @Override
    public SamplingResult shouldSample(
            Context context, String traceId, String name, SpanKind kind, Attributes attributes, List<LinkData> links) {
        SpanContext parent = Span.fromContext(context).getSpanContext();
        boolean local = parent.isValid() && !parent.isRemote();
        SpanContext predecessor =
                local ? null : ReceivedState.orNothing(context).predecessor();
        if (!local && (parent.isValid() || predecessor != null) && Contexts.lineageOf(parent, context).undecided) {
            return delegate.shouldSample(context.with(Span.getInvalid()), traceId, name, kind, attributes, links);
        }
        return predecessor == null
                ? delegate.shouldSample(context, traceId, name, kind, attributes, links)
                : delegate.shouldSample(
                        context.with(Span.wrap(predecessor)), predecessor.getTraceId(), name, kind, attributes, links);
    }

    /** An older SDK's samplers have no such method, and then nothing calls this one. */
    @Override
    public CompletableResultCode shutdown() {
        return delegate.shutdown();
    }

    @Override
    public String getDescription() {
        return "Hopbound{" + delegate.getDescription() + "}";
    }

    @Override
    public String toString() {
        return getDescription();
    }
}
