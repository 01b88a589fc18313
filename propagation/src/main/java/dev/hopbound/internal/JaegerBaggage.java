package dev.hopbound.internal;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.baggage.BaggageEntry;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code uberctx-*} fields of one carrier. Text that is written back as it came is stable however a peer encodes. */
final class JaegerBaggage {
    static final JaegerBaggage NONE = new JaegerBaggage(0);

    private static final String PREFIX = JaegerHeader.BAGGAGE_PREFIX;

    private String[] fieldsAndTexts;
    private int length;

    private JaegerBaggage(int capacity) {
        fieldsAndTexts = new String[2 * capacity];
    }

    /** Takes in one field while a carrier is read, and returns the set that holds it. */
    JaegerBaggage read(String field, @Nullable String text, Set<String> protectedKeys) {
        if (text == null
                || field.length() + text.length() > Config.MAX_BAGGAGE_BYTES
                || !Text.isToken(field, PREFIX.length(), field.length())
                || (size() >= BaggageHeader.MAX_READ_MEMBERS && !protectedKeys.contains(keyOf(field)))) {
            return this;
        }
        JaegerBaggage all = this == NONE ? new JaegerBaggage(2) : this;
        if (all.length == all.fieldsAndTexts.length) {
            all.fieldsAndTexts = Arrays.copyOf(all.fieldsAndTexts, 2 * all.length);
        }
        all.fieldsAndTexts[all.length++] = field;
        all.fieldsAndTexts[all.length++] = text;
        return all;
    }

    int size() {
        return length / 2;
    }

    /** Returns whether a field has exactly this key, says this value and can be passed on as it is. */
    boolean repeats(String key, String value) {
        int index = indexOf(key, value, null);
        return index >= 0 && Text.isSafe(fieldsAndTexts[index + 1], Config.MAX_BAGGAGE_BYTES);
    }

    /** Adds the entries that the W3C header lacks. Where the two disagree, {@code wins} says whether these count. */
    Baggage addTo(Baggage w3c, boolean wins) {
        Map<String, BaggageEntry> entries = w3c.asMap();
        BaggageBuilder all = w3c.toBuilder();
        for (int i = 0; i < length; i += 2) {
            String key = twinOf(keyOf(fieldsAndTexts[i]), entries.keySet());
            String text = fieldsAndTexts[i + 1];
            BaggageEntry twin = entries.get(key);
            if (twin == null || (wins && !JaegerValue.canMean(text, twin.getValue()))) {
                all.put(key, JaegerValue.decode(text));
            }
        }
        return all.build();
    }

    <C> void writeAsReceived(@Nullable C carrier, TextMapSetter<C> setter) {
        for (int i = 0; i < length; i += 2) {
            setter.set(carrier, fieldsAndTexts[i], fieldsAndTexts[i + 1]);
        }
    }

    /** Writes one entry, as it came if it still says the same. */
    <C> void write(Baggage all, String key, String value, @Nullable C carrier, TextMapSetter<C> setter) {
        // Carriers such as RocketMQ refuse an empty value.
        if (value.isEmpty()) {
            return;
        }
        int index = indexOf(key, value, null);
        index = index >= 0 ? index : indexOf(key, value, all);
        if (index >= 0 && Text.isSafe(fieldsAndTexts[index + 1], Config.MAX_BAGGAGE_BYTES)) {
            setter.set(carrier, fieldsAndTexts[index], fieldsAndTexts[index + 1]);
        } else {
            setter.set(carrier, PREFIX + key, JaegerValue.encode(value));
        }
    }

    /** Given all entries, it also finds a field in another case, unless an entry has exactly that key. */
    private int indexOf(String key, String value, @Nullable Baggage all) {
        for (int i = 0; i < length; i += 2) {
            String field = fieldsAndTexts[i];
            if (field.length() == PREFIX.length() + key.length()
                    && field.regionMatches(all != null, PREFIX.length(), key, 0, key.length())
                    && (all == null || all.getEntryValue(keyOf(field)) == null)
                    && JaegerValue.canMean(fieldsAndTexts[i + 1], value)) {
                return i;
            }
        }
        return -1;
    }

    /** Finds the W3C key that a field repeats. Jaeger clients put keys in lower case. */
    private static String twinOf(String key, Set<String> w3cKeys) {
        if (!w3cKeys.contains(key)) {
            for (String w3cKey : w3cKeys) {
                if (Text.equalsIgnoreCase(w3cKey, key)) {
                    return w3cKey;
                }
            }
        }
        return key;
    }

    private static String keyOf(String field) {
        return field.substring(PREFIX.length());
    }
}
