package dev.hopbound.internal.trace;

import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.Hex;
import org.jspecify.annotations.Nullable;

/**
 * The W3C {@code traceparent} header, as in {@code 00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01}.
 *
 * <pre>{@code
 * traceparent = version "-" trace-id "-" span-id "-" flags   ; a version after 00 may append "-" and more
 * version     = 2hex    ; not ff
 * trace-id    = 32hex   ; not all zero
 * span-id     = 16hex   ; not all zero
 * flags       = 2hex    ; 01 sampled, 02 random trace id
 * }</pre>
 */
public final class TraceParent {
    public static final String KEY = "traceparent";

    private static final int MAX_LENGTH = 512;
    private static final int TRACE_ID = 3;
    private static final int SPAN_ID = 36;
    private static final int FLAGS = 53;
    private static final int LENGTH = 55;
    private static final int KNOWN_FLAGS = RemoteSpan.SAMPLED | RemoteSpan.RANDOM;
    private static final String[] FLAGS_TEXT = {"-00", "-01", "-02", "-03"};

    private TraceParent() {}

    public static @Nullable RemoteSpan parse(@Nullable String header) {
        if (header == null) {
            return null;
        }
        if (header.length() > MAX_LENGTH) {
            return Rejected.because(KEY, "it is too long");
        }
        int start = Ascii.trimStart(header, 0, header.length());
        int length = Ascii.trimEnd(header, start, header.length()) - start;
        if (length < LENGTH
                || header.charAt(start + TRACE_ID - 1) != '-'
                || header.charAt(start + SPAN_ID - 1) != '-'
                || header.charAt(start + FLAGS - 1) != '-') {
            return Rejected.because(KEY, "it does not have four parts of the right lengths");
        }
        int version = Hex.octet(header, start);
        int flags = Hex.octet(header, start + FLAGS);
        if (version < 0 || version == 0xff || flags < 0) {
            return Rejected.because(KEY, "its version or flags are invalid");
        }
        if (length > LENGTH && (version == 0 || header.charAt(start + LENGTH) != '-')) {
            return Rejected.because(KEY, "there is text after its flags");
        }
        if (!Hex.isId(header, start + TRACE_ID, start + SPAN_ID - 1)
                || !Hex.isId(header, start + SPAN_ID, start + FLAGS - 1)) {
            return Rejected.because(KEY, "an id is zero or not lower-case hex");
        }
        return new RemoteSpan(
                header.substring(start + TRACE_ID, start + SPAN_ID - 1),
                header.substring(start + SPAN_ID, start + FLAGS - 1),
                flags & KNOWN_FLAGS);
    }

    public static String format(String traceId, String spanId, int flags) {
        String flagsText = FLAGS_TEXT[flags & KNOWN_FLAGS];
        // With no call among the parts, the JIT turns a concatenation into one allocation.
        return "00-" + traceId + '-' + spanId + flagsText;
    }
}
