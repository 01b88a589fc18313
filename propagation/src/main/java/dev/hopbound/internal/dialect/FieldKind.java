package dev.hopbound.internal.dialect;

/** The part that a key plays. */
public enum FieldKind {
    TRACEPARENT(0),
    TRACESTATE(0),
    BAGGAGE(0),
    JAEGER(0),
    JAEGER_BAGGAGE(0),
    PATH(0),
    /** A path among other things, in a {@link SofaValue}. */
    PACKED_PATH(0),
    /** .NET's path, which starts with its trace id. */
    REQUEST_ID(0),
    /** The path once more, without its last level. A tracer that misses it works it out. */
    PARENT_PATH(0),
    LEGACY_TRACE_ID(128),
    LEGACY_SAMPLED(16),
    LEGACY_BAGGAGE(8_192),
    /** Changes how the message is handled, as the mark of load-test traffic does, so it is never shed. */
    MARK(16),
    /** Another tracer's, which is only kept from piling up. */
    OTHER(0);

    /** The longest value that is passed on as it came; zero for fields that are written afresh. */
    final int maxBytes;

    FieldKind(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    public boolean isPassedThrough() {
        return maxBytes > 0;
    }

    public boolean isW3c() {
        return this == TRACEPARENT || this == TRACESTATE || this == BAGGAGE;
    }

    public boolean isPath() {
        return this == PATH || this == PACKED_PATH || this == REQUEST_ID;
    }
}
