package dev.hopbound.internal;

import io.opentelemetry.api.trace.SpanContext;
import org.jspecify.annotations.Nullable;

/** The W3C {@code traceparent} header. */
final class TraceParent {
    static final String KEY = "traceparent";
    static final int MAX_LENGTH = 512;

    private static final int TRACE_ID = 3;
    private static final int SPAN_ID = 36;
    private static final int FLAGS = 53;
    private static final int LENGTH = 55;
    private static final int KNOWN_FLAGS = Parent.SAMPLED | Parent.RANDOM;

    private static final String[] FLAGS_TEXT = {"-00", "-01", "-02", "-03"};

    private TraceParent() {}

    /** Checks all but the digits of the ids, which OpenTelemetry checks when it makes a span context of them. */
    static @Nullable Parent parse(@Nullable String header) {
        if (header == null || header.length() > MAX_LENGTH) {
            return null;
        }
        int start = Text.trimStart(header, 0, header.length());
        int length = Text.trimEnd(header, start, header.length()) - start;
        if (length < LENGTH
                || header.charAt(start + TRACE_ID - 1) != '-'
                || header.charAt(start + SPAN_ID - 1) != '-'
                || header.charAt(start + FLAGS - 1) != '-') {
            return null;
        }
        long version = Hex.parse(header, start, start + 2);
        long flags = Hex.parse(header, start + FLAGS, start + LENGTH);
        if (version < 0 || version == 0xff || flags < 0) {
            return null;
        }
        // Only a later version may append fields.
        if (length > LENGTH && (version == 0 || header.charAt(start + LENGTH) != '-')) {
            return null;
        }
        return new Parent(
                header.substring(start + TRACE_ID, start + SPAN_ID - 1),
                header.substring(start + SPAN_ID, start + FLAGS - 1),
                (int) flags & KNOWN_FLAGS);
    }

    static String format(SpanContext span) {
        String flags = FLAGS_TEXT[span.getTraceFlags().asByte() & KNOWN_FLAGS];
        String traceId = span.getTraceId();
        String spanId = span.getSpanId();
        // With no call among the parts, the JIT turns a concatenation into one allocation.
        return "00-" + traceId + '-' + spanId + flags;
    }
}
