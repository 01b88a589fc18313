package dev.hopbound.internal;

import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * SOFATracer's packed context, {@code tcid=T&spid=0.1.2&pspid=0.1&sample=true&k=v&}, plain or form-encoded.
 *
 * <p>{@code pspid} is written empty: it repeats the path, and SOFATracer derives it from {@code spid} when it is.
 */
final class SofaDialect extends Dialect {
    SofaDialect() {
        super("sofa", "0", "SOFA_TRACER_CONTEXT", "STREAM_SPAM_CONTEXT_SOFA", "sftc_head");
    }

    @Override
    @Nullable
    LegacyId read(Field field, String key, String value) {
        boolean encoded = value.startsWith("tcid%3D");
        String packed = encoded ? Percent.decode(value.replace('+', ' ')) : value;
        String traceId = null;
        Path path = null;
        Sampling sampling = Sampling.UNDECIDED;
        String samplePair = "";
        StringBuilder baggage = new StringBuilder();
        int room = FieldKind.LEGACY_BAGGAGE.maxBytes;
        for (int start = 0, end; start < packed.length(); start = end + 1) {
            end = Text.nextOrEnd(packed, '&', start);
            if (packed.startsWith("spid=", start)) {
                path = path != null ? path : readPath(packed, start + "spid=".length(), end);
            } else if (!packed.startsWith("pspid=", start) && end - start <= FieldKind.LEGACY_BAGGAGE.maxBytes) {
                String pair = packed.substring(start, end);
                if (pair.startsWith("tcid=")) {
                    traceId = traceId != null ? traceId : safeTraceId(pair.substring("tcid=".length()));
                } else if (pair.startsWith("sample=")) {
                    sampling = sampling.or(Sampling.parse(pair.substring("sample=".length())));
                    samplePair = samplePair.isEmpty() && sampling != Sampling.UNDECIDED ? pair + '&' : samplePair;
                } else if (pair.indexOf('=') > 0 && Text.isSafe(pair, room - 1)) {
                    baggage.append(pair).append('&');
                    room -= Text.utf8Length(pair) + 1;
                }
            }
        }
        if (traceId == null && path == null) {
            return null;
        }
        String head = traceId == null ? "" : "tcid=" + traceId + '&';
        String tail = samplePair + baggage;
        // Without its trace id an encoded value would not be recognised as one.
        UnaryOperator<String> encode = encoded && traceId != null ? SofaDialect::formEncode : UnaryOperator.identity();
        return new LegacyId(field, key, path, traceId, sampling, text -> {
            if (text == null) {
                return head.isEmpty() ? null : encode.apply(head + tail);
            }
            return encode.apply(head + "spid=" + text + "&pspid=&" + tail);
        });
    }

    private static @Nullable String safeTraceId(String traceId) {
        return Text.isSafe(traceId, FieldKind.LEGACY_TRACE_ID.maxBytes) ? traceId : null;
    }

    private static String formEncode(String text) {
        try {
            return URLEncoder.encode(text, "UTF-8");
        } catch (UnsupportedEncodingException e) {
            throw new AssertionError("every Java has UTF-8", e);
        }
    }
}
