package dev.hopbound.internal;

import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The fields to put on a message, after whatever did not fit has been shed. */
public final class FieldPlan {
    private final List<String> keysAndValues = new ArrayList<>(8);
    private int shedBaggage;
    private boolean squeezed;

    FieldPlan() {}

    /**
     * @param kept the message's other properties, which are never overwritten
     * @param room the bytes that the fields may take, at key + value + 2 each
     */
    static FieldPlan of(Injection injection, Map<String, String> kept, int room, int maxFields, FieldTable table) {
        FieldPlan plan = new FieldPlan();
        TextMapSetter<FieldPlan> setter = (unused, key, value) -> {
            Field field = kept.containsKey(key) ? table.find(key) : null;
            if (field == null || !(field.kind.isCarried() || field.kind == FieldKind.PATH)) {
                plan.add(key, value);
            }
        };
        injection.write(plan, setter);
        while (!plan.fits(room, maxFields) && injection.shedNext()) {
            plan.squeezed = true;
            plan.keysAndValues.clear();
            injection.write(plan, setter);
        }
        plan.shedBaggage = injection.shedBaggage();
        return plan;
    }

    public int count() {
        return keysAndValues.size() / 2;
    }

    public String key(int index) {
        return keysAndValues.get(2 * index);
    }

    /** Returns the value, or nothing if the field is to be removed. */
    public String value(int index) {
        return keysAndValues.get(2 * index + 1);
    }

    public int shedBaggage() {
        return shedBaggage;
    }

    /** Returns whether something was shed for want of room on the message. */
    public boolean isSqueezed() {
        return squeezed;
    }

    void add(String key, String value) {
        keysAndValues.add(key);
        keysAndValues.add(value);
    }

    private boolean fits(int room, int maxFields) {
        int chars = 0;
        for (int i = 0; i < keysAndValues.size(); i++) {
            chars += keysAndValues.get(i).length() + 1;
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
