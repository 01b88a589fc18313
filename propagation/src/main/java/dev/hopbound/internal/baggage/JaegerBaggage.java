package dev.hopbound.internal.baggage;

import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.Utf8;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * The {@code uberctx-*} fields of one carrier, as in {@code uberctx-tier: gold}. Each is one baggage entry: its key is a
 * token after the prefix, and its value a {@link JaegerValue}. Text that is written back as it came is stable however
 * a peer encodes.
 */
public final class JaegerBaggage {
    public static final String PREFIX = "uberctx-";
    public static final JaegerBaggage NONE = new JaegerBaggage(0);

    /** In the order in which they came. There are few, so they are searched one by one. */
    private String[] fieldsAndTexts;

    private int size;

    private JaegerBaggage(int capacity) {
        fieldsAndTexts = new String[2 * capacity];
    }

    /** Takes in one field while a carrier is read, and returns the set that holds it. */
    public JaegerBaggage read(String field, String text, BaggageLimits limits) {
        if (field.length() + text.length() > BaggageLimits.MAX_BYTES
                || !Ascii.isToken(field, PREFIX.length(), field.length())
                || (size >= BaggageLimits.MAX_READ_MEMBERS && !limits.protectedKeys.contains(keyOf(field)))) {
            Rejected.log(PREFIX + '*', "it is too long, its key is no token, or there are too many");
            return this;
        }
        JaegerBaggage all = this == NONE ? new JaegerBaggage(2) : this;
        all.add(field, text);
        return all;
    }

    public int size() {
        return size;
    }

    String key(int index) {
        return keyOf(field(index));
    }

    String text(int index) {
        return fieldsAndTexts[2 * index + 1];
    }

    /** Returns whether a field has exactly this key, says this value and can be passed on as it is. */
    boolean repeats(String key, String value) {
        return isSafe(indexOf(key, value));
    }

    void writeAsReceived(BiConsumer<String, String> out) {
        for (int i = 0; i < size; i++) {
            out.accept(field(i), text(i));
        }
    }

    /**
     * Writes one entry, as it came if it still says the same.
     *
     * @param isEntry says which keys the baggage has
     */
    void write(String key, String value, Predicate<String> isEntry, BiConsumer<String, String> out) {
        // Carriers such as RocketMQ refuse an empty value.
        if (value.isEmpty()) {
            return;
        }
        int index = indexOf(key, value);
        for (int i = 0; index < 0 && i < size; i++) {
            // A field in another letter case will do, unless an entry has exactly that field's key.
            if (isAsLongAs(i, key) && Ascii.equalsIgnoreCase(key(i), key) && !isEntry.test(key(i))) {
                index = JaegerValue.canMean(text(i), value) ? i : -1;
            }
        }
        if (isSafe(index)) {
            out.accept(field(index), text(index));
        } else {
            out.accept(PREFIX + key, JaegerValue.encode(value));
        }
    }

    private void add(String field, String text) {
        for (int i = 0; i < size; i++) {
            if (field(i).equals(field)) {
                return;
            }
        }
        if (2 * size == fieldsAndTexts.length) {
            fieldsAndTexts = Arrays.copyOf(fieldsAndTexts, 4 * size);
        }
        fieldsAndTexts[2 * size] = field;
        fieldsAndTexts[2 * size++ + 1] = text;
    }

    /** Finds the field that has exactly this key and says this value. */
    private int indexOf(String key, String value) {
        for (int i = 0; i < size; i++) {
            if (isAsLongAs(i, key) && field(i).endsWith(key) && JaegerValue.canMean(text(i), value)) {
                return i;
            }
        }
        return -1;
    }

    private boolean isAsLongAs(int index, String key) {
        return field(index).length() == PREFIX.length() + key.length();
    }

    private boolean isSafe(int index) {
        return index >= 0 && Utf8.isSafe(text(index), BaggageLimits.MAX_BYTES);
    }

    private String field(int index) {
        return fieldsAndTexts[2 * index];
    }

    private static String keyOf(String field) {
        return field.substring(PREFIX.length());
    }
}
