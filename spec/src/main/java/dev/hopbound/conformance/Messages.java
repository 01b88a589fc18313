package dev.hopbound.conformance;

import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads and prints messages. Keys match in any letter case, as some carriers fold it. */
final class Messages {
    static final String TRACEPARENT = "traceparent";
    static final String TRACESTATE = "tracestate";
    static final String BAGGAGE = "baggage";
    static final String JAEGER = "uber-trace-id";

    private static final int SHOWN = 40;

    private Messages() {}

    static @Nullable String get(Map<String, String> message, String key) {
        return message.get(spelling(message, key));
    }

    /** Sets a field under the spelling that the message already has for it. */
    static void put(Map<String, String> message, String key, String value) {
        message.put(spelling(message, key), value);
    }

    /** Cuts long values, so that a failure with a 33 KB path can still be read. */
    static String print(Map<String, String> message) {
        StringJoiner out = new StringJoiner(", ", "{", "}");
        message.forEach((key, value) -> out.add(key + "=" + abbreviate(value)));
        return out.toString();
    }

    private static String abbreviate(String value) {
        return value.length() <= 3 * SHOWN
                ? value
                : value.substring(0, SHOWN) + "...(" + value.length() + " characters)..."
                        + value.substring(value.length() - SHOWN);
    }

    private static String spelling(Map<String, String> message, String key) {
        return message.keySet().stream()
                .filter(key::equalsIgnoreCase)
                .findFirst()
                .orElse(key);
    }
}
