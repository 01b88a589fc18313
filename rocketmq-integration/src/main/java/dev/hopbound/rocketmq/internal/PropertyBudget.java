package dev.hopbound.rocketmq.internal;

import dev.hopbound.HeaderCarrier;
import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import dev.hopbound.Transport;
import dev.hopbound.internal.text.Utf8;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The broker's limit on properties, and a property map as a carrier. */
public final class PropertyBudget {
    /** The broker refuses more. */
    public static final int LIMIT = Short.MAX_VALUE;

    /** Left free for what the broker adds on delay, retry and transaction; 464 bytes at most are known. */
    public static final int RESERVE = 1_024;

    /** Properties over this are in the danger zone. */
    public static final int BUDGET = LIMIT - RESERVE;

    private static final int SEPARATORS = 2;
    private static final SizeLimits USUAL_LIMITS = SizeLimits.ofBytes(BUDGET).withFieldOverhead(SEPARATORS);

    private PropertyBudget() {}

    public static HeaderEditor<Map<String, String>> editor(HopboundPropagator propagator, SizeLimits limits) {
        return propagator.editor(new MapCarrier(), limits).withTransport(Transport.ROCKETMQ);
    }

    public static SizeLimits limits(int budget) {
        return budget == BUDGET
                ? USUAL_LIMITS
                : SizeLimits.ofBytes(Math.max(0, budget)).withFieldOverhead(SEPARATORS);
    }

    public static int sizeOf(String key, String value) {
        return Utf8.length(key) + Utf8.length(value) + SEPARATORS;
    }

    public static int sizeOf(Map<String, String> properties) {
        long bytes = 0;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (property.getValue() != null) {
                bytes += sizeOf(String.valueOf(property.getKey()), property.getValue());
            }
        }
        return (int) Math.min(bytes, Integer.MAX_VALUE);
    }

    public static boolean isInDangerZone(Map<String, String> properties) {
        return isOver(BUDGET, properties);
    }

    /** Counts bytes only if the number of characters leaves it in doubt. */
    public static boolean isOver(int budget, Map<String, String> properties) {
        return mostBytesOf(properties) > budget && sizeOf(properties) > budget;
    }

    /** Returns what the properties could take at most, from their number of characters. */
    public static long mostBytesOf(Map<String, String> properties) {
        long chars = 0;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            chars += String.valueOf(property.getKey()).length()
                    + String.valueOf(property.getValue()).length()
                    + 1;
        }
        return chars * Utf8.MAX_BYTES_PER_CHAR;
    }

    private static final class MapCarrier implements HeaderCarrier<Map<String, String>> {
        private static final int USUAL_LENGTH = 128;

        @Override
        public Iterable<String> keys(Map<String, String> properties) {
            return properties.keySet();
        }

        /**
         * Hides the properties that some brokers store and some do not, since counting them would change what fits from
         * hop to hop. The reserve covers them as long as they are of the usual length.
         */
        @Override
        public @Nullable String get(Map<String, String> properties, String key) {
            String value = properties.get(key);
            boolean fleeting = key.equals("WAIT") || key.equals("POP_CK") || key.equals("CLUSTER");
            return fleeting && value != null && value.length() <= USUAL_LENGTH ? null : value;
        }

        @Override
        public void set(Map<String, String> properties, String key, String value) {
            properties.put(key, value);
        }

        @Override
        public void remove(Map<String, String> properties, String key) {
            properties.remove(key);
        }
    }
}
