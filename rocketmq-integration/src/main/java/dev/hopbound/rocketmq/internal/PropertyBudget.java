package dev.hopbound.rocketmq.internal;

import dev.hopbound.internal.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts properties as the broker does: UTF-8 bytes, at key + value + 2 each. */
public final class PropertyBudget {
    /** The broker refuses more. */
    public static final int LIMIT = Short.MAX_VALUE;
    /** Left free for what the broker adds on delay, retry and transaction; 464 bytes at most are known. */
    public static final int RESERVE = 1_024;
    /** Properties over this are in the danger zone. */
    public static final int BUDGET = LIMIT - RESERVE;

    private PropertyBudget() {}

    public static int sizeOf(Map<String, String> properties) {
        long bytes = 0;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (property.getValue() != null) {
                bytes += Text.fieldSize(String.valueOf(property.getKey()), property.getValue());
            }
        }
        return (int) Math.min(bytes, Integer.MAX_VALUE);
    }

    /** Counts bytes only if the number of characters leaves it in doubt. */
    public static boolean exceeds(Map<String, String> properties, int bytes) {
        long bound = 0;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (property.getValue() != null) {
                bound += upperBound(property.getKey(), property.getValue());
            }
        }
        return bound > bytes && sizeOf(properties) > bytes;
    }

    /** A character is at most three bytes. */
    static long upperBound(@Nullable String key, String value) {
        return 3L * (String.valueOf(key).length() + value.length()) + 2;
    }
}
