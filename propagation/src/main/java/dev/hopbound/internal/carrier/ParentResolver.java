package dev.hopbound.internal.carrier;

import dev.hopbound.internal.dialect.DialectFields;
import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.trace.JaegerHeader;
import dev.hopbound.internal.trace.Lineage;
import dev.hopbound.internal.trace.RemoteSpan;
import dev.hopbound.internal.trace.Sampling;
import dev.hopbound.internal.trace.TraceIds;
import dev.hopbound.internal.trace.TraceParent;
import dev.hopbound.internal.trace.TraceStateHeader;
import org.jspecify.annotations.Nullable;

/** Decides which of a carrier's fields names the parent span, and counts the hops that other tracers have made. */
public final class ParentResolver {
    private ParentResolver() {}

    /** Returns null if the carrier has no trace header, no path and no legacy trace id. */
    public static @Nullable Sender resolve(CarrierView view, int depthCap) {
        RemoteSpan w3c = TraceParent.parse(view.traceParent);
        RemoteSpan jaeger = JaegerHeader.parse(view.jaeger, w3c);
        CallPath path = view.dialects.deepest();
        RemoteSpan parent = w3c != null ? w3c : jaeger;
        if (parent == null) {
            return fromDialectsAlone(view.dialects, path, depthCap);
        }
        TraceStateHeader state = TraceStateHeader.parse(w3c == null ? null : view.traceState);
        Lineage sent = state.lineage != null ? state.lineage : sentWithAnchor(parent.traceId, path, depthCap);
        boolean jaegerWins = w3c == null;
        if (sent != null
                && jaeger != null
                && jaeger != parent
                && sent.hasTagOf(parent.spanId)
                && !sent.hasTagOf(jaeger.spanId)) {
            // The traceparent is still the one that Hopbound wrote, so it was copied and the Jaeger header is newer.
            int random = jaeger.traceId.equals(parent.traceId) ? parent.flags & RemoteSpan.RANDOM : 0;
            parent = new RemoteSpan(jaeger.traceId, jaeger.spanId, jaeger.flags | random);
            jaegerWins = true;
        }
        int hops = path == null ? 0 : path.hops();
        Lineage lineage = sent != null
                ? advance(sent, parent.spanId, hops)
                : new Lineage(parent.traceId, Math.max(1, hops), Math.max(1, hops), parent.spanId, false);
        return new Sender(parent, lineage, state.foreign, jaeger != null, jaegerWins);
    }

    /** Adds the hops that other tracers have made since Hopbound last wrote. */
    private static Lineage advance(Lineage sent, String spanId, int pathHops) {
        boolean updated = !sent.hasTagOf(spanId);
        int since = Math.max(updated ? 1 : 0, pathHops - sent.hops);
        return since == 0
                ? sent
                : sent.with((long) sent.hops + since, (long) sent.depth + since, spanId, sent.undecided && !updated);
    }

    private static @Nullable Lineage sentWithAnchor(String chainId, @Nullable CallPath path, int depthCap) {
        Anchor anchor = path == null ? null : path.anchor;
        return anchor == null
                ? null
                : new Lineage(
                        chainId,
                        anchor.hops,
                        anchor.hops - traceStart(anchor, depthCap),
                        anchor.spanId(),
                        anchor.sampling == Sampling.UNDECIDED);
    }

    /** An anchor has no depth, so traces are taken to end at each multiple of the cap. */
    private static int traceStart(Anchor anchor, int depthCap) {
        return Math.max(0, anchor.hops - 1) / depthCap * depthCap;
    }

    private static @Nullable Sender fromDialectsAlone(DialectFields dialects, @Nullable CallPath path, int depthCap) {
        String legacyTraceId = dialects.traceId();
        Anchor anchor = path == null ? null : path.anchor;
        int hops = path == null ? 1 : path.hops();
        String chainId;
        if (legacyTraceId != null) {
            chainId = TraceIds.fromLegacy(legacyTraceId);
        } else if (anchor != null) {
            chainId = TraceIds.hash(anchor.spanId());
        } else {
            return path == null
                    ? null
                    : new Sender(null, Lineage.unsent(Lineage.UNKNOWN_CHAIN, hops, true), "", false, false);
        }
        String spanId = anchor != null
                ? anchor.spanId()
                : TraceIds.validSpanId(path != null ? path.digest() : chainId.substring(16));
        Sampling sampling = anchor == null ? dialects.sampling() : anchor.sampling.or(dialects.sampling());
        int start = anchor == null || legacyTraceId == null ? 0 : traceStart(anchor, depthCap);
        RemoteSpan span = new RemoteSpan(
                start == 0 ? chainId : TraceIds.successor(chainId, start),
                spanId,
                sampling == Sampling.SAMPLED ? RemoteSpan.SAMPLED : 0);
        int depth = legacyTraceId == null ? 0 : hops - start;
        Lineage lineage = new Lineage(chainId, hops, depth, spanId, sampling == Sampling.UNDECIDED);
        return new Sender(span, lineage, "", false, false);
    }
}
