package dev.hopbound.internal;

import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.api.trace.TraceState;

/** The span that one header names. */
final class Parent {
    static final int SAMPLED = 1;
    static final int RANDOM = 2;

    final String traceId;
    final String spanId;
    final int flags;

    Parent(String traceId, String spanId, int flags) {
        this.traceId = traceId;
        this.spanId = spanId;
        this.flags = flags;
    }

    /** Returns a stand-in for this span in the chain's trace that starts after {@code start} hops. */
    static SpanContext standIn(SpanContext predecessor, int start, Lineage lineage) {
        String traceId = TraceIds.successor(lineage.chainId(), start);
        String foreignState = TraceStateHeader.foreignOf(predecessor.getTraceState());
        return new Parent(traceId, predecessor.getSpanId(), predecessor.isSampled() ? SAMPLED : 0)
                .toSpanContext(new LineageState(lineage, foreignState));
    }

    boolean isSampled() {
        return (flags & SAMPLED) != 0;
    }

    boolean isValid() {
        return TraceId.isValid(traceId) && SpanId.isValid(spanId);
    }

    SpanContext toSpanContext(TraceState state) {
        return SpanContext.createFromRemoteParent(traceId, spanId, TraceFlags.fromByte((byte) flags), state);
    }
}
