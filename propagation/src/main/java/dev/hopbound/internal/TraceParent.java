package dev.hopbound.internal;

import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.TraceId;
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

    private TraceParent() {}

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
        String traceId = header.substring(start + TRACE_ID, start + SPAN_ID - 1);
        String spanId = header.substring(start + SPAN_ID, start + FLAGS - 1);
        return TraceId.isValid(traceId) && SpanId.isValid(spanId)
                ? new Parent(traceId, spanId, (int) flags & KNOWN_FLAGS)
                : null;
    }

    static String format(SpanContext span) {
        byte[] out = new byte[LENGTH];
        out[0] = '0';
        out[1] = '0';
        out[TRACE_ID - 1] = '-';
        Ascii.write(span.getTraceId(), out, TRACE_ID);
        out[SPAN_ID - 1] = '-';
        Ascii.write(span.getSpanId(), out, SPAN_ID);
        out[FLAGS - 1] = '-';
        Hex.write(span.getTraceFlags().asByte() & KNOWN_FLAGS, out, FLAGS, LENGTH);
        return Ascii.toString(out);
    }
}
