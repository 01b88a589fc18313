package dev.hopbound.internal.carrier;

import dev.hopbound.internal.log.Printable;
import java.util.HashSet;
import java.util.Set;

/** When a key that Hopbound may not change is worth watching, and what to say once it has grown. */
public final class Growth {
    /** A value of this size is far from any limit, but past what most applications mean to send. */
    public static final int LARGE_BYTES = 1_024;

    /** As many values of one key. */
    public static final int MANY_VALUES = 3;

    /** Keys come from messages, so a metric names only so many. */
    private static final int MAX_NAMED_KEYS = 32;

    private final Set<String> named = new HashSet<>();

    /** Returns a warning from the key on. {@code where} names the message, as in " on topic orders". */
    public static String warning(String key, String where, long bytesBefore, long bytesAfter) {
        String name = Printable.of(key);
        return name + " grew from " + bytesBefore + " to " + bytesAfter + " bytes between a delivery and its resend"
                + where + ". If that happens in every round, the message will reach its size limit. To bound it, set"
                + " otel.hopbound.trim=" + name + '=' + LARGE_BYTES;
    }

    /** Returns what a metric files a key under. */
    public synchronized String label(String key) {
        String name = Printable.of(key);
        if (named.size() < MAX_NAMED_KEYS) {
            named.add(name);
        }
        return named.contains(name) ? name : "_OTHER";
    }
}
