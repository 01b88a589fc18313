package dev.hopbound.kafka;

import dev.hopbound.internal.carrier.Growth;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * How large the long and the repeated headers were in the records that this thread polled last. Nothing else ties a
 * record that is sent to the one that it is a copy of.
 */
final class LastPoll {
    /** Of JDK types alone, so that a pooled thread pins no class loader. */
    private static final ThreadLocal<@Nullable Map<String, Long>> LARGEST = new ThreadLocal<>();

    private LastPoll() {}

    static void forget() {
        LARGEST.remove();
    }

    static void note(Headers received) {
        if (!mayHaveGrown(received)) {
            return;
        }
        Map<String, Long> largest = LARGEST.get();
        if (largest == null) {
            largest = new HashMap<>();
            LARGEST.set(largest);
        }
        for (Map.Entry<String, Long> size : sizesOf(received).entrySet()) {
            largest.merge(size.getKey(), size.getValue(), Math::max);
        }
    }

    /** Reports each key that takes more on a record than it did on any of the last poll. */
    static void compare(Headers sent, Grown report) {
        Map<String, Long> largest = LARGEST.get();
        if (largest != null) {
            sizesOf(sent).forEach((key, bytes) -> {
                long before = largest.getOrDefault(key, bytes);
                if (bytes > before) {
                    report.accept(key, before, bytes);
                }
            });
        }
    }

    /** Rules out most records without a map. Each key sets one bit of 64, and a repeat sets it in the next word. */
    private static boolean mayHaveGrown(Headers headers) {
        long once = 0;
        long twice = 0;
        for (Header header : headers) {
            long bit = 1L << header.key().hashCode();
            if ((twice & bit) != 0 || lengthOf(header) >= Growth.LARGE_BYTES) {
                return true;
            }
            twice |= once & bit;
            once |= bit;
        }
        return false;
    }

    /** Returns the bytes of each key that is long or often repeated, counted as a trim rule counts them. */
    private static Map<String, Long> sizesOf(Headers headers) {
        Map<String, Long> sizes = new HashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        for (Header header : headers) {
            boolean repeat = counts.merge(header.key(), 1, Integer::sum) > 1;
            sizes.merge(
                    header.key(),
                    (long) lengthOf(header) + (repeat ? header.key().length() : 0),
                    Long::sum);
        }
        sizes.entrySet()
                .removeIf(size -> size.getValue() < Growth.LARGE_BYTES
                        && counts.getOrDefault(size.getKey(), 0) < Growth.MANY_VALUES);
        return sizes;
    }

    private static int lengthOf(Header header) {
        byte[] value = header.value();
        return value == null ? 0 : value.length;
    }

    interface Grown {
        void accept(String key, long bytesBefore, long bytesAfter);
    }
}
