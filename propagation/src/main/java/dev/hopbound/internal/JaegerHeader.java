package dev.hopbound.internal;

import io.opentelemetry.api.trace.SpanContext;
import org.jspecify.annotations.Nullable;

/** Jaeger's {@code uber-trace-id}: {@code trace:span:parent:flags}, with plain or percent-encoded colons. */
final class JaegerHeader {
    static final String KEY = "uber-trace-id";
    static final String BAGGAGE_PREFIX = "uberctx-";

    private static final int[] MAX_DIGITS = {32, 16, 16, 8};
    private static final int MAX_LENGTH = 32 + 16 + 16 + 8 + 3 * "%3A".length();
    private static final int LENGTH = 53;

    private JaegerHeader() {}

    static @Nullable Parent parse(@Nullable String header) {
        if (header == null || header.length() > MAX_LENGTH) {
            return null;
        }
        String traceId = "";
        String spanId = "";
        int start = 0;
        for (int part = 0; ; part++) {
            int end = start;
            while (end < header.length() && Hex.anyCaseDigit(header.charAt(end)) >= 0) {
                end++;
            }
            if (end == start || end - start > MAX_DIGITS[part]) {
                return null;
            }
            if (part == 0) {
                traceId = pad(header, start, end, MAX_DIGITS[part]);
            } else if (part == 1) {
                spanId = pad(header, start, end, MAX_DIGITS[part]);
            } else if (part == 3) {
                Parent span = new Parent(traceId, spanId, Hex.anyCaseDigit(header.charAt(end - 1)) & Parent.SAMPLED);
                return end == header.length() && span.isValid() ? span : null;
            }
            if (header.startsWith(":", end)) {
                start = end + 1;
            } else if (header.startsWith("%3A", end) || header.startsWith("%3a", end)) {
                start = end + 3;
            } else {
                return null;
            }
        }
    }

    /** Returns whether the header is what {@link #format} writes for this span, which saves parsing it. */
    static boolean names(@Nullable String header, Parent span) {
        return header != null
                && header.length() == LENGTH
                && header.startsWith(span.traceId)
                && header.charAt(32) == ':'
                && header.startsWith(span.spanId, 33)
                && header.endsWith(span.isSampled() ? ":0:1" : ":0:0");
    }

    static String format(SpanContext span) {
        String traceId = span.getTraceId();
        String spanId = span.getSpanId();
        String rest = span.isSampled() ? ":0:1" : ":0:0";
        return traceId + ':' + spanId + rest;
    }

    private static String pad(String header, int start, int end, int width) {
        byte[] out = new byte[width];
        for (int i = 0, from = end - width; i < width; i++, from++) {
            out[i] = (byte) (from < start ? '0' : Text.lowerCase(header.charAt(from)));
        }
        return Ascii.toString(out);
    }
}
