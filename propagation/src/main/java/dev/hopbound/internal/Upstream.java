package dev.hopbound.internal;

import io.opentelemetry.api.trace.SpanContext;
import org.jspecify.annotations.Nullable;

/** What a carrier's trace fields say together: the parent span, and how far the chain has come. */
final class Upstream {
    /** Null when only a real path came, with no id that could name a trace. */
    final @Nullable SpanContext sender;

    final Lineage lineage;

    final boolean cameWithJaeger;
    final boolean jaegerWins;

    private Upstream(
            @Nullable Parent parent, Lineage lineage, String foreignState, boolean cameWithJaeger, boolean jaegerWins) {
        this.sender = parent == null ? null : parent.toSpanContext(new LineageState(lineage, foreignState));
        this.lineage = lineage;

        this.cameWithJaeger = cameWithJaeger;
        this.jaegerWins = jaegerWins;
    }

    static <C> @Nullable Upstream read(Fields<C> fields, int cap) {
        Parent w3c = TraceParent.parse(fields.traceParent());
        Upstream upstream = read(w3c, fields, cap);
        if (w3c == null || upstream == null || upstream.sender == null) {
            return upstream;
        }
        // Checking the ids last saves checking them twice on every good header.
        return (upstream.jaegerWins ? w3c.isValid() : upstream.sender.isValid()) ? upstream : read(null, fields, cap);
    }

    private static <C> @Nullable Upstream read(@Nullable Parent w3c, Fields<C> fields, int cap) {
        Legacy legacy = fields.legacy;
        String jaegerHeader = fields.jaeger();
        Parent jaeger = w3c != null && JaegerHeader.names(jaegerHeader, w3c) ? w3c : JaegerHeader.parse(jaegerHeader);
        LegacyId deepest = legacy.deepest();
        Path path = deepest == null ? null : deepest.path;
        Parent parent = w3c != null ? w3c : jaeger;
        if (parent == null) {
            return legacy.isEmpty() ? null : fromLegacyAlone(legacy, path, cap);
        }

        TraceStateHeader state = TraceStateHeader.parse(w3c == null ? null : fields.traceState());
        Lineage sent = state.lineage != null ? state.lineage : sentWithAnchor(parent.traceId, path, cap);
        long tag = Lineage.tagOf(parent.spanId);
        boolean jaegerWins = w3c == null;
        if (sent != null && jaeger != null && tag == sent.tag && Lineage.tagOf(jaeger.spanId) != tag) {
            // The traceparent is still the one that Hopbound wrote, so it was copied and the Jaeger header is newer.
            int random = jaeger.traceId.equals(parent.traceId) ? parent.flags & Parent.RANDOM : 0;
            parent = new Parent(jaeger.traceId, jaeger.spanId, jaeger.flags | random);
            tag = Lineage.tagOf(parent.spanId);
            jaegerWins = true;
        }
        int pathHops = path == null ? 0 : path.hops();
        Lineage lineage;
        if (sent == null) {
            int hops = Math.max(1, pathHops);
            lineage = new Lineage(parent.traceId, hops, hops, tag, false);
        } else {
            lineage = advance(sent, tag, pathHops);
        }
        return new Upstream(parent, lineage, state.foreign, jaeger != null, jaegerWins);
    }

    /** Adds the hops that other tracers have made since Hopbound last wrote. */
    private static Lineage advance(Lineage sent, long tag, int pathHops) {
        boolean updated = tag != sent.tag;
        int since = Math.max(updated ? 1 : 0, pathHops - sent.hops);
        return since == 0
                ? sent
                : sent.with((long) sent.hops + since, (long) sent.depth + since, tag, sent.undecided && !updated);
    }

    /** An anchor has no depth, so traces are taken to end at each multiple of the cap. */
    private static @Nullable Lineage sentWithAnchor(String chainId, @Nullable Path path, int cap) {
        Anchor anchor = path == null ? null : path.anchor;
        return anchor == null
                ? null
                : new Lineage(
                        chainId,
                        anchor.hops,
                        anchor.hops - traceStart(anchor, cap),
                        Lineage.tagOf(anchor.spanId()),
                        anchor.sampling == Sampling.UNDECIDED);
    }

    private static int traceStart(Anchor anchor, int cap) {
        return Math.max(0, anchor.hops - 1) / cap * cap;
    }

    private static @Nullable Upstream fromLegacyAlone(Legacy legacy, @Nullable Path path, int cap) {
        String legacyTraceId = legacy.traceId();
        Anchor anchor = path == null ? null : path.anchor;
        Sampling sampling = anchor == null ? legacy.sampling() : anchor.sampling.or(legacy.sampling());
        boolean undecided = sampling == Sampling.UNDECIDED;
        int hops = path == null ? 1 : path.hops();
        String chainId;
        if (legacyTraceId != null) {
            chainId = TraceIds.fromLegacy(legacyTraceId);
        } else if (anchor != null) {
            chainId = TraceIds.hash(anchor.spanId());
        } else {
            return path == null
                    ? null
                    : new Upstream(
                            null, new Lineage(Lineage.UNKNOWN_CHAIN, hops, 0, Word.ZEROS, true), "", false, false);
        }
        String spanId = anchor != null
                ? anchor.spanId()
                : TraceIds.validSpanId(path != null ? path.digest() : chainId.substring(16));
        int start = anchor == null || legacyTraceId == null ? 0 : traceStart(anchor, cap);
        Parent parent = new Parent(
                start == 0 ? chainId : TraceIds.successor(chainId, start),
                spanId,
                sampling == Sampling.SAMPLED ? Parent.SAMPLED : 0);
        int depth = legacyTraceId == null ? 0 : hops - start;
        return new Upstream(
                parent, new Lineage(chainId, hops, depth, Lineage.tagOf(spanId), undecided), "", false, false);
    }
}
