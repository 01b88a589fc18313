package dev.hopbound.internal;

import dev.hopbound.PathPolicy;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import org.jspecify.annotations.Nullable;

/** Turns a carrier into a context, and applies the depth cap. */
final class Extractor {
    private final Config config;

    Extractor(Config config) {
        this.config = config;
    }

    <C> Context extract(Context context, @Nullable C carrier, TextMapGetter<C> getter) {
        Fields<C> fields = new Fields<>(carrier, getter, config);
        if (fields.isEmpty()) {
            return context;
        }
        Legacy legacy = fields.legacy;
        // Under the drop policy the path that gave those keys their meaning is gone after one hop.
        if (config.policy != PathPolicy.DROP) {
            legacy.forgetOrphans();
        }
        Upstream upstream = Upstream.read(fields, config.depthCap);
        ReceivedBaggage baggage = ReceivedBaggage.read(
                fields.baggage(), fields.jaegerBaggage, upstream != null && upstream.jaegerWins, config);
        boolean hasBaggage = !baggage.baggage.isEmpty();
        if (upstream == null && !hasBaggage && legacy.isEmpty()) {
            return context;
        }
        boolean jaeger = (upstream != null && upstream.cameWithJaeger) || fields.jaegerBaggage.size() > 0;
        Context result = hasBaggage ? context.with(baggage.baggage) : context;
        if (upstream == null || upstream.sender == null) {
            Lineage lineage = upstream == null ? null : upstream.lineage;
            return result.with(new Incoming(null, lineage, null, false, jaeger, legacy, baggage, replaced(legacy)));
        }

        SpanContext sender = upstream.sender;
        boolean capped = upstream.lineage.depth >= config.depthCap;
        SpanContext parent = capped ? rollOver(sender, upstream.lineage, legacy) : sender;
        result = result.with(Span.wrap(parent));
        if (!capped && !jaeger && !hasBaggage && legacy.isEmpty() && Incoming.from(context) == null) {
            return result;
        }
        return result.with(new Incoming(
                parent.isValid() ? parent.getTraceId() : null,
                TraceStateHeader.lineageOf(parent.getTraceState()),
                sender,
                capped,
                jaeger,
                legacy,
                baggage,
                replaced(legacy)));
    }

    /** Returns the parent of the next trace's first span. */
    private SpanContext rollOver(SpanContext sender, Lineage lineage, Legacy legacy) {

        String legacyTraceId = legacy.traceId();
        boolean derived = legacyTraceId != null && lineage.chainId().equals(TraceIds.fromLegacy(legacyTraceId));
        if (sender.isSampled() && !derived) {
            // No ids, so the SDK starts a true root. It still inherits the trace state.
            return SpanContext.createFromRemoteParent(
                    TraceId.getInvalid(),
                    SpanId.getInvalid(),
                    TraceFlags.getSampled(),
                    new LineageState(lineage.withDepth(0), TraceStateHeader.foreignOf(sender.getTraceState())));
        }
        // A stand-in parent keeps an unsampled chain unsampled under any SDK set-up, and gives a chain that legacy
        // services carry a trace id that the next upgraded service can work out again.
        int start = derived ? lineage.hops / config.depthCap * config.depthCap : lineage.hops;
        return Parent.standIn(sender, start, lineage.withDepth(lineage.hops - start));
    }

    private @Nullable LegacyId replaced(Legacy legacy) {
        LegacyId replaced = null;
        for (LegacyId id : legacy.ids) {
            if (id.isReplaced(config.policy) && (replaced == null || id.hops() > replaced.hops())) {
                replaced = id;
            }
        }
        return replaced;
    }
}
