package dev.hopbound.internal;

import io.opentelemetry.api.baggage.BaggageEntryMetadata;
import org.jspecify.annotations.Nullable;

/** The grammar of the W3C {@code baggage} header. */
final class BaggageHeader {
    static final String KEY = "baggage";
    static final int MAX_READ_LENGTH = 32_768;
    /** The most members that the W3C grammar allows. */
    static final int MAX_READ_MEMBERS = 180;

    static final int MAX_WRITTEN_MEMBERS = 64;

    private static final String RESERVED = " \",;\\";

    private static final AsciiSet OCTETS = AsciiSet.printableExcept(RESERVED);

    private BaggageHeader() {}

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

    /** Returns null if the range is not a valid member. */
    static @Nullable Member parseMember(String header, int start, int end) {
        int equals = Text.indexOf(header, '=', start, end);
        int keyStart = Text.trimStart(header, start, equals);
        int keyEnd = Text.trimEnd(header, keyStart, equals);
        if (equals == end || !Text.isToken(header, keyStart, keyEnd)) {
            return null;
        }
        int valueStart = Text.trimStart(header, equals + 1, end);
        int valueEnd = valueStart;
        while (valueEnd < end && OCTETS.contains(header.charAt(valueEnd))) {
            valueEnd++;
        }
        int rest = Text.trimStart(header, valueEnd, end);
        BaggageEntryMetadata metadata = BaggageEntryMetadata.empty();
        if (rest < end) {
            int metadataStart = Text.trimStart(header, rest + 1, end);
            String properties = header.substring(metadataStart, Text.trimEnd(header, metadataStart, end));
            if (header.charAt(rest) != ';' || !isMetadata(properties)) {
                return null;
            }
            metadata = BaggageEntryMetadata.create(properties);
        }
        return new Member(header.substring(keyStart, keyEnd), header.substring(valueStart, valueEnd), metadata);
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

    static final class Member {
        final String key;
        final String value;
        final BaggageEntryMetadata metadata;
        /** False for a stray % or a byte that is not UTF-8, which would get longer when it is encoded again. */
        final boolean stable;

        private Member(String key, String encoded, BaggageEntryMetadata metadata) {
            this.key = key;
            this.value = Percent.decode(encoded);
            this.metadata = metadata;
            this.stable = value.indexOf('%') < 0 && value.indexOf(Percent.REPLACEMENT) < 0;
        }
    }
}
