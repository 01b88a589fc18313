package dev.hopbound.internal;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The grammar of the W3C {@code baggage} header. */
final class BaggageHeader {
    static final String KEY = "baggage";
    static final int MAX_READ_LENGTH = 32_768;
    static final int MAX_WRITTEN_MEMBERS = 64;

    private static final String RESERVED = " \",;\\";

    private BaggageHeader() {}

    /**
     * Adds the valid members to {@code items}; of two with one key, the later counts.
     *
     * @return whether the header can be passed on as it is
     */
    static boolean parse(String header, Set<String> protectedKeys, BaggageItems items) {
        boolean clean = !header.endsWith(",");
        for (int start = 0, end; start < header.length(); start = end + 1) {
            end = Text.nextOrEnd(header, ',', start);
            BaggageItem item = parseMember(header, start, end);
            // A stray % or a byte that is not UTF-8 gets longer when it is encoded again, so that must happen now.
            clean &= item != null
                    && items.put(item, protectedKeys)
                    && item.value.indexOf('%') < 0
                    && item.value.indexOf(Percent.REPLACEMENT) < 0;
        }
        return clean;
    }

    /** Returns the shortest text for this entry, or null if its key cannot be written. */
    static @Nullable String formatMember(String key, String value, String metadata) {
        if (!isKey(key)) {
            return null;
        }
        String member = key + '=' + Percent.encode(value, RESERVED);
        String properties = metadata.trim();
        return properties.isEmpty() || !isMetadata(properties) ? member : member + ';' + properties;
    }

    static boolean isKey(String key) {
        return Text.isToken(key, 0, key.length());
    }

    private static @Nullable BaggageItem parseMember(String header, int start, int end) {
        int equals = Text.indexOf(header, '=', start, end);
        int keyStart = Text.trimStart(header, start, equals);
        int keyEnd = Text.trimEnd(header, keyStart, equals);
        if (equals == end || !Text.isToken(header, keyStart, keyEnd)) {
            return null;
        }
        int semicolon = Text.indexOf(header, ';', equals, end);
        int valueStart = Text.trimStart(header, equals + 1, semicolon);
        int valueEnd = Text.trimEnd(header, valueStart, semicolon);
        for (int i = valueStart; i < valueEnd; i++) {
            char c = header.charAt(i);
            if (c <= ' ' || c > '~' || c == '"' || c == '\\') {
                return null;
            }
        }
        int metadataStart = Text.trimStart(header, Math.min(semicolon + 1, end), end);
        String metadata = header.substring(metadataStart, Text.trimEnd(header, metadataStart, end));
        if (!isMetadata(metadata)) {
            return null;
        }
        String encoded = header.substring(valueStart, valueEnd);
        return new BaggageItem(header.substring(keyStart, keyEnd), Percent.decode(encoded), metadata);
    }

    private static boolean isMetadata(String metadata) {
        for (int i = 0; i < metadata.length(); i++) {
            char c = metadata.charAt(i);
            if ((c < ' ' && c != '\t') || c > '~' || c == '"' || c == ',' || c == '\\') {
                return false;
            }
        }
        return true;
    }
}
