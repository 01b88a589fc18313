package dev.hopbound.internal;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;

/** The fields to put on a message, after whatever did not fit has been shed. */
public final class FieldPlan {
    private String[] keysAndValues = new String[4];
    private int length;
    private int shedBaggage;
    private boolean squeezed;

    FieldPlan() {}

    /**
     * @param kept the message's other properties, which stay as they are
     * @param room the bytes that the fields may take, at key + value + 2 each
     */
    static FieldPlan of(Injection injection, Map<String, String> kept, int room, int maxFields) {
        FieldPlan plan = new FieldPlan();
        plan.fill(injection, kept);
        while (!plan.fits(room, maxFields) && injection.shedNext()) {
            plan.squeezed = true;
            plan.fill(injection, kept);
        }
        plan.shedBaggage = injection.shedBaggage();
        return plan;
    }

    public int count() {
        return length / 2;
    }

    public String key(int index) {
        return keysAndValues[2 * index];
    }

    /** Returns the value, or nothing if the field is to be removed. */
    public String value(int index) {
        return keysAndValues[2 * index + 1];
    }

    public int shedBaggage() {
        return shedBaggage;
    }

    /** Returns whether something was shed for want of room on the message. */
    public boolean isSqueezed() {
        return squeezed;
    }

    void add(String key, String value) {
        if (length == keysAndValues.length) {
            keysAndValues = Arrays.copyOf(keysAndValues, 4 * length);
        }
        keysAndValues[length++] = key;
        keysAndValues[length++] = value;
    }

    private void fill(Injection injection, Map<String, String> kept) {
        length = 0;
        injection.write(this, (plan, key, value) -> requireNonNull(plan).add(key, value));
        int written = length;
        length = 0;
        for (int i = 0; i < written; i += 2) {
            // Were junk under the W3C name to keep the baggage out, the next new message would be the larger for it.
            if (kept.get(keysAndValues[i]) == null || keysAndValues[i].equals(BaggageHeader.KEY)) {
                add(keysAndValues[i], keysAndValues[i + 1]);
            }
        }
    }

    private boolean fits(int room, int maxFields) {
        int chars = 0;
        for (int i = 0; i < length; i++) {
            chars += keysAndValues[i].length() + 1;
        }
        if (count() > maxFields) {
            return false;
        }
        // A character is at most three bytes, so far from the limit there is no need to count them.
        if (chars * 3 <= room) {
            return true;
        }
        int bytes = 0;
        for (int i = 0; i < count(); i++) {
            bytes += Text.fieldSize(key(i), value(i));
        }
        return bytes <= room;
    }
}
