package dev.hopbound.internal.dialect;

import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.Percent;
import dev.hopbound.internal.text.Utf8;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/**
 * SOFATracer's baggage from one of its forms to the other: the pairs of a packed value, as in {@code _sys_mark=T&k=v&},
 * and one header each, as in {@code baggage-sys-mark: T}. Both escape {@code %&=}, and HTTP form-encodes that again.
 */
final class SofaBaggage {
    static final String HEADER = "baggage-";
    private static final String SYSTEM_HEADER = HEADER + "sys-";
    private static final String SYSTEM_PAIR = "_sys_";

    /** An escape that only form encoding makes. */
    private static final Pattern FORM_ESCAPE = Pattern.compile("%(?!25|26|3D)\\p{XDigit}{2}");

    private SofaBaggage() {}

    static void toHeaders(String pairs, Medium medium, BiConsumer<String, String> out) {
        for (int start = 0, end; start < pairs.length(); start = end + 1) {
            end = pairs.indexOf('&', start);
            int equals = pairs.indexOf('=', start);
            String key = pairs.startsWith(SYSTEM_PAIR, start)
                    ? SYSTEM_HEADER + pairs.substring(start + SYSTEM_PAIR.length(), equals)
                    : HEADER + pairs.substring(start, equals);
            String value = pairs.substring(equals + 1, end);
            if (FieldTable.isKey(key) && !value.trim().isEmpty()) {
                out.accept(key, medium.takesAnyText() ? value : SofaValue.formEncode(value));
            }
        }
    }

    /** Returns a header as a pair with its {@code &}, or nothing if it would pass for a part of the context. */
    static String toPair(String header, String text) {
        String key = Ascii.startsWithIgnoreCase(header, SYSTEM_HEADER)
                ? SYSTEM_PAIR + header.substring(SYSTEM_HEADER.length())
                : header.substring(HEADER.length());
        // Such headers mostly come over HTTP, so a plus is taken for a space where it can be one.
        String value =
                isFormEncoded(text) || text.matches("(?:[\\w.*+-]++|%25(?:25|26|3D))++") ? formDecode(text) : text;
        return key.matches("|tcid|spid|pspid|sample|.*&.*")
                ? ""
                : key + '=' + value.replace("&", "%26").replace("=", "%3D") + '&';
    }

    /** Returns a header's text for this medium. It stays as it came unless it has all but surely come over HTTP. */
    static String forMedium(String text, Medium medium) {
        return medium.takesAnyText() && isFormEncoded(text) ? formDecode(text) : text;
    }

    private static boolean isFormEncoded(String text) {
        return FORM_ESCAPE.matcher(text).find();
    }

    /** Leaves text that would not be fit for a header. */
    private static String formDecode(String text) {
        String decoded = Percent.decode(text.replace('+', ' '));
        return Utf8.isSafe(decoded, text.length()) && decoded.indexOf(Percent.REPLACEMENT) < 0 ? decoded : text;
    }
}
