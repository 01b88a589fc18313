package dev.hopbound.internal;

/** The part that a key plays. */
enum FieldKind {
    TRACEPARENT(0),
    TRACESTATE(0),
    BAGGAGE(0),
    JAEGER(0),
    JAEGER_BAGGAGE(0),
    PATH(0),
    LEGACY_TRACE_ID(128),
    LEGACY_SAMPLED(16),
    LEGACY_BAGGAGE(8_192),
    /** Changes how the message is handled, so it is never shed. */
    LEGACY_MARK(16);

    /** The longest value that is carried on as it came; zero for fields that are written afresh. */
    final int maxBytes;

    FieldKind(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    boolean isCarried() {
        return maxBytes > 0;
    }
}
