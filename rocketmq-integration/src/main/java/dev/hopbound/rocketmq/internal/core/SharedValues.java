package dev.hopbound.rocketmq.internal.core;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One string for each value that the broker puts on every message. {@link Bookkeeping} knows a delivered string by its
 * identity, and a weak entry for each of these would be the largest cost of a delivery.
 */
public final class SharedValues {
    private static final String[] KEYS = {"MSG_REGION", "TRACE_ON"};
    private static final int MAX_VALUES = 64;
    private static final int MAX_LENGTH = 128;
    private static final Map<String, String> VALUES = new ConcurrentHashMap<>();

    private SharedValues() {}

    /** Puts the shared strings in the place of the equal ones of a message that the client has just decoded. */
    public static void putInto(Map<String, String> properties) {
        for (String key : KEYS) {
            String value = properties.get(key);
            String shared = value == null ? null : VALUES.get(value);
            if (shared != null) {
                properties.put(key, shared);
            } else if (value != null && value.length() <= MAX_LENGTH && VALUES.size() < MAX_VALUES) {
                // A new string, which no constant of the application's can be.
                String own = new String(value);
                VALUES.putIfAbsent(own, own);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean has(String value) {
        return value.length() <= MAX_LENGTH && VALUES.get(value) == value;
    }
}
