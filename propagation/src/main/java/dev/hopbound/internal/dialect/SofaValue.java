package dev.hopbound.internal.dialect;

import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.Percent;
import dev.hopbound.internal.text.Utf8;
import dev.hopbound.internal.trace.Sampling;
import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/**
 * SOFATracer's packed context, plain or form-encoded, as in {@code tcid=T&spid=0.1.2&pspid=0.1&sample=true&k=v&}.
 *
 * <pre>{@code
 * packed = *( key "=" value "&" )   ; tcid is the trace id, spid the path, sample the decision, and the rest baggage
 * }</pre>
 *
 * <p>{@code pspid} is written empty: it repeats the path, and SOFATracer derives it from {@code spid} when it is.
 */
final class SofaValue {
    @Nullable
    String traceId;

    @Nullable
    CallPath path;

    Sampling sampling = Sampling.UNDECIDED;

    private final boolean encoded;
    private String samplePair = "";
    final StringBuilder baggage = new StringBuilder();

    private SofaValue(String value, String root) {
        encoded = value.startsWith("tcid%3D");
        String packed = encoded ? Percent.decode(value.replace('+', ' ')) : value;
        int room = FieldKind.LEGACY_BAGGAGE.maxBytes;
        for (int start = 0, end; start < packed.length(); start = end + 1) {
            end = Ascii.nextOrEnd(packed, '&', start);
            if (packed.startsWith("spid=", start)) {
                path = path != null ? path : CallPath.parse(packed, start + "spid=".length(), end, root);
            } else if (!packed.startsWith("pspid=", start) && end - start <= FieldKind.LEGACY_BAGGAGE.maxBytes) {
                String pair = packed.substring(start, end);
                if (pair.startsWith("tcid=")) {
                    String id = pair.substring("tcid=".length());
                    traceId = traceId == null && Utf8.isSafe(id, FieldKind.LEGACY_TRACE_ID.maxBytes) ? id : traceId;
                } else if (pair.startsWith("sample=")) {
                    sampling = sampling.or(Sampling.parse(pair.substring("sample=".length())));
                    samplePair = samplePair.isEmpty() && sampling != Sampling.UNDECIDED ? pair + '&' : samplePair;
                } else if (pair.indexOf('=') > 0 && Utf8.isSafe(pair, room - 1)) {
                    baggage.append(pair).append('&');
                    room -= Utf8.length(pair) + 1;
                }
            }
        }
    }

    /** Returns null if the value has neither a trace id nor a path. */
    static @Nullable SofaValue parse(String value, String root) {
        SofaValue parsed = new SofaValue(value, root);
        return parsed.traceId == null && parsed.path == null ? null : parsed;
    }

    /** Returns the value with another path or none, or null if that leaves nothing to name a trace. */
    @Nullable
    String format(@Nullable String newPath) {
        String rest = (newPath == null ? "" : "spid=" + newPath + "&pspid=&") + samplePair + baggage;
        if (traceId == null) {
            // Without its trace id, an encoded value would not be recognised as one.
            return newPath == null ? null : rest;
        }
        String plain = "tcid=" + traceId + '&' + rest;
        return encoded ? formEncode(plain) : plain;
    }

    static String formEncode(String text) {
        try {
            return URLEncoder.encode(text, "UTF-8");
        } catch (UnsupportedEncodingException e) {
            throw new AssertionError("every Java has UTF-8", e);
        }
    }
}
