package dev.hopbound.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * Properties as RocketMQ writes them: key, U+0001, value, U+0002, and so on, with no escapes. They are edited in place,
 * as decoding and encoding them would reorder them and drop what does not parse.
 */
final class PropertyText {
    static final char KEY_END = 1;
    static final char VALUE_END = 2;

    private PropertyText() {}

    /** Reads as the broker does: the last of a repeated key counts, and an empty key or value does not. */
    static Map<String, String> parse(String text) {
        Map<String, String> properties = new HashMap<>();
        for (int start = 0; start < text.length(); ) {
            int end = endOfProperty(text, start);
            int keyEnd = endOfKey(text, start, end);
            if (keyEnd > start && keyEnd < end - 1) {
                properties.put(text.substring(start, keyEnd), text.substring(keyEnd + 1, end));
            }
            start = end + 1;
        }
        return properties;
    }

    /** Puts each replacement in place of every longer value under its key, and leaves all else as it is. */
    static String shorten(String text, Map<String, String> replacements) {
        return shorten(text, replacements, value -> value.getBytes(UTF_8).length);
    }

    /** @param bytes measures a value */
    static String shorten(String text, Map<String, String> replacements, ToIntFunction<String> bytes) {
        StringBuilder edited = new StringBuilder();
        int copied = 0;
        for (int start = 0; start < text.length(); ) {
            int end = endOfProperty(text, start);
            int keyEnd = endOfKey(text, start, end);
            String replacement = replacements.get(text.substring(start, keyEnd));
            if (replacement != null
                    && keyEnd < end
                    && bytes.applyAsInt(replacement) < bytes.applyAsInt(text.substring(keyEnd + 1, end))) {
                edited.append(text, copied, keyEnd + 1).append(replacement);
                copied = end;
            }
            start = end + 1;
        }
        return edited.append(text, copied, text.length()).toString();
    }

    static int endOfProperty(String text, int start) {
        int end = text.indexOf(VALUE_END, start);
        return end < 0 ? text.length() : end;
    }

    /** Stops at the property's end, or a text with no keys would take quadratic time. */
    static int endOfKey(String text, int start, int end) {
        int i = start;
        while (i < end && text.charAt(i) != KEY_END) {
            i++;
        }
        return i;
    }
}
