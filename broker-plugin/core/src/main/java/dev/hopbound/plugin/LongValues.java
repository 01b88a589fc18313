package dev.hopbound.plugin;

import static dev.hopbound.plugin.PropertyText.KEY_END;
import static dev.hopbound.plugin.PropertyText.VALUE_END;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.internal.carrier.Shortener;
import dev.hopbound.internal.carrier.Shortener.Change;
import dev.hopbound.internal.carrier.TrimRules;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Finds the tracing values that are longer than a threshold and those that a trim rule names, and has the library
 * shorten them. The {@code mayBeIn} methods are all that a healthy message meets. They read a key only if its value is long.
 */
final class LongValues {
    private final Shortener shortener;
    private final int harmless;

    LongValues(List<String> pathKeys, int threshold, TrimRules trim) {
        shortener = new Shortener(pathKeys, threshold, trim);
        harmless = shortener.harmlessLength();
    }

    /** Takes properties in the form of {@link PropertyText}. */
    boolean mayBeIn(String text) {
        for (int start = 0; text.length() - start > harmless; ) {
            int end = PropertyText.endOfProperty(text, start);
            if (end - start > harmless) {
                int keyEnd = PropertyText.endOfKey(text, start, end);
                if (shortener.mayChange(text.substring(start, keyEnd), end - keyEnd - 1)) {
                    return true;
                }
            }
            start = end + 1;
        }
        return false;
    }

    /** Takes the same in UTF-8, where no text is shorter. */
    boolean mayBeIn(byte[] bytes, int from, int to) {
        for (int start = from; to - start > harmless; ) {
            int end = indexOf(VALUE_END, bytes, start, to);
            if (end - start > harmless) {
                int keyEnd = indexOf(KEY_END, bytes, start, end);
                if (shortener.mayChange(new String(bytes, start, keyEnd - start, UTF_8), end - keyEnd - 1)) {
                    return true;
                }
            }
            start = end + 1;
        }
        return false;
    }

    boolean mayBeIn(Map<String, String> properties) {
        for (String value : properties.values()) {
            if (value != null && value.length() > harmless) {
                return true;
            }
        }
        return false;
    }

    Collection<Change> changesTo(Map<String, String> properties) {
        return shortener.changesTo(properties);
    }

    private static int indexOf(char sign, byte[] bytes, int from, int to) {
        int i = from;
        while (i < to && bytes[i] != sign) {
            i++;
        }
        return i;
    }
}
