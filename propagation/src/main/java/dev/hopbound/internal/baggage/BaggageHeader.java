package dev.hopbound.internal.baggage;

import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.AsciiSet;
import dev.hopbound.internal.text.Percent;
import org.jspecify.annotations.Nullable;

/**
 * The W3C {@code baggage} header, as in {@code tier=gold,user=Zo%C3%AB;sensitive}.
 *
 * <pre>{@code
 * baggage = member *( "," member )
 * member  = token "=" value [ ";" properties ]   ; with optional white space around each part
 * value   = *( printable ASCII but space, DQUOTE, ",", ";" and "\" )   ; percent-encoded UTF-8
 * }</pre>
 */
public final class BaggageHeader {
    public static final String KEY = "baggage";
    static final int MAX_READ_LENGTH = 32_768;

    private static final String RESERVED = " \",;\\";
    private static final AsciiSet OCTETS = AsciiSet.printableExcept(RESERVED);
    private static final AsciiSet PROPERTY_OCTETS = AsciiSet.printableExcept("\",\\");

    private BaggageHeader() {}

    public static boolean isKey(String key) {
        return Ascii.isToken(key, 0, key.length());
    }

    /** Returns whether the value is baggage and nothing else. Any other under this name may be the application's. */
    public static boolean isValid(String header) {
        boolean any = false;
        for (int start = 0, end; start < header.length(); start = end + 1) {
            end = Ascii.nextOrEnd(header, ',', start);
            if (Ascii.trimStart(header, start, end) < end) {
                if (parseMember(header, start, end) == null) {
                    return false;
                }
                any = true;
            }
        }
        return any;
    }

    /** Returns the shortest text for this entry, or null if its key cannot be written. */
    static @Nullable String formatMember(String key, String value, String properties) {
        if (!isKey(key)) {
            return null;
        }
        String member = key + '=' + Percent.encode(value, RESERVED);
        // W3C allows a tab, but carriers such as RocketMQ's gRPC proxy refuse it.
        String trimmed = properties.trim().replace('\t', ' ');
        return trimmed.isEmpty() || !areProperties(trimmed) ? member : member + ';' + trimmed;
    }

    static @Nullable Member parseMember(String header, int start, int end) {
        int equals = Ascii.indexOf(header, '=', start, end);
        int keyStart = Ascii.trimStart(header, start, equals);
        int keyEnd = Ascii.trimEnd(header, keyStart, equals);
        if (equals == end || !Ascii.isToken(header, keyStart, keyEnd)) {
            return Rejected.because("a member of " + KEY, "it does not start with a token and '='");
        }
        int valueStart = Ascii.trimStart(header, equals + 1, end);
        int valueEnd = valueStart;
        while (valueEnd < end && OCTETS.contains(header.charAt(valueEnd))) {
            valueEnd++;
        }
        int rest = Ascii.trimStart(header, valueEnd, end);
        String properties = "";
        if (rest < end) {
            int propertiesStart = Ascii.trimStart(header, rest + 1, end);
            properties = header.substring(propertiesStart, Ascii.trimEnd(header, propertiesStart, end));
            if (header.charAt(rest) != ';' || !areProperties(properties)) {
                return Rejected.because("a member of " + KEY, "it has a character that must be percent-encoded");
            }
        }
        String value = Percent.decode(header.substring(valueStart, valueEnd));
        return new Member(header.substring(keyStart, keyEnd), value, properties);
    }

    private static boolean areProperties(String text) {
        return text.chars().allMatch(c -> c == '\t' || PROPERTY_OCTETS.contains((char) c));
    }

    static final class Member {
        final String key;
        final String value;
        final String properties;

        private Member(String key, String value, String properties) {
            this.key = key;
            this.value = value;
            this.properties = properties;
        }

        /** Returns false for a stray % or a byte that is not UTF-8, which would get longer when it is encoded again. */
        boolean isStable() {
            return value.indexOf('%') < 0 && value.indexOf(Percent.REPLACEMENT) < 0;
        }
    }
}
