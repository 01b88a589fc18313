package dev.hopbound.internal;

import dev.hopbound.internal.baggage.ReceivedBaggage;
import dev.hopbound.internal.carrier.CarrierView;
import dev.hopbound.internal.carrier.Format;
import dev.hopbound.internal.carrier.ParentResolver;
import dev.hopbound.internal.carrier.Sender;
import dev.hopbound.internal.dialect.DialectFields;
import dev.hopbound.internal.dialect.PathField;
import dev.hopbound.internal.trace.Lineage;
import dev.hopbound.internal.trace.RemoteSpan;
import dev.hopbound.internal.trace.TraceIds;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.context.Context;
import org.jspecify.annotations.Nullable;

/** Turns a carrier's fields into a context, and applies the depth cap. */
public final class Extractor {
    private Extractor() {}

    public static Context extract(Context context, CarrierView view, Format format) {
        Sender sender = ParentResolver.resolve(view, format.depthCap);
        ReceivedBaggage baggage = ReceivedBaggage.read(
                view.baggage, view.jaegerBaggage, sender != null && sender.jaegerWins, format.baggage);
        // Real B3 alone matters only where SOFATracer's values might be written under its names.
        boolean hasDialects = !view.dialects.isEmpty() || (view.dialects.realB3 && format.added.isAnyAlways());
        if (!hasDialects && baggage.entries.isEmpty()) {
            if (sender == null) {
                return context;
            }
            // The usual carrier has nothing that must be kept beside the span.
            if (sender.span != null
                    && !sender.cameWithJaeger
                    && sender.lineage.depth < format.depthCap
                    && ReceivedState.from(context) == null) {
                return context.with(Span.wrap(idsOf(sender, sender.span)));
            }
        }
        return withReceivedState(context, sender, baggage, view, format);
    }

    private static Context withReceivedState(
            Context context, @Nullable Sender sender, ReceivedBaggage baggage, CarrierView view, Format format) {
        DialectFields dialects = view.dialects;
        boolean jaeger = (sender != null && sender.cameWithJaeger) || view.jaegerBaggage.size() > 0;
        PathField replaced = dialects.replaced(format.pathRule);
        Context result = baggage.entries.isEmpty() ? context : context.with(baggage.entries);
        if (sender == null || sender.span == null) {
            Lineage lineage = sender == null ? null : sender.lineage;
            return result.with(new ReceivedState(null, lineage, null, false, jaeger, dialects, baggage, replaced));
        }
        SpanContext ids = idsOf(sender, sender.span);
        boolean capped = sender.lineage.depth >= format.depthCap;
        SpanContext parent = capped ? rollOver(ids, sender, dialects.traceId(), format.depthCap) : ids;
        String traceId = parent.isValid() ? parent.getTraceId() : null;
        Lineage lineage = LineageState.lineageOf(parent.getTraceState());
        return result.with(Span.wrap(parent))
                .with(new ReceivedState(traceId, lineage, ids, capped, jaeger, dialects, baggage, replaced));
    }

    private static SpanContext idsOf(Sender sender, RemoteSpan span) {
        return new LineageState(sender.lineage, sender.foreignState).on(span.traceId, span.spanId, span.flags);
    }

    /** Returns a stand-in for a span, in the chain's trace that starts after {@code start} hops. */
    static SpanContext standIn(SpanContext predecessor, int start, Lineage lineage) {
        return new LineageState(lineage, LineageState.foreignOf(predecessor.getTraceState()))
                .on(
                        TraceIds.successor(lineage.chainId(), start),
                        predecessor.getSpanId(),
                        predecessor.isSampled() ? RemoteSpan.SAMPLED : 0);
    }

    /** Returns the parent of the next trace's first span. */
    private static SpanContext rollOver(SpanContext ids, Sender sender, @Nullable String legacyTraceId, int depthCap) {
        Lineage lineage = sender.lineage;
        boolean derived = legacyTraceId != null && lineage.chainId().equals(TraceIds.fromLegacy(legacyTraceId));
        if (ids.isSampled() && !derived) {
            // No ids, so the SDK starts a true root. It still inherits the trace state.
            return new LineageState(lineage.withCounts(lineage.hops, 0), sender.foreignState)
                    .on(TraceId.getInvalid(), SpanId.getInvalid(), RemoteSpan.SAMPLED);
        }
        // A stand-in parent keeps an unsampled chain unsampled under any SDK set-up, and gives a chain that legacy
        // services carry a trace id that the next upgraded service can work out again.
        int start = derived ? lineage.hops / depthCap * depthCap : lineage.hops;
        return standIn(ids, start, lineage.withCounts(lineage.hops, lineage.hops - start));
    }
}
