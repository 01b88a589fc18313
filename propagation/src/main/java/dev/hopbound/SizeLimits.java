package dev.hopbound;

import dev.hopbound.internal.Settings;

/**
 * How much a message's headers may take together, the application's included. A header costs its key and value in
 * UTF-8, and an overhead. Leave room for what a client or broker adds after the edit: for RocketMQ, Hopbound uses
 * {@code ofBytes(32_767 - 1_024).withFieldOverhead(2)}. Immutable.
 */
public final class SizeLimits {
    private static final SizeLimits NONE = ofBytes(Integer.MAX_VALUE);

    private final int maxBytes;
    private final int maxFields;
    private final int fieldOverhead;

    private SizeLimits(int maxBytes, int maxFields, int fieldOverhead) {
        this.maxBytes = Settings.inRange("ofBytes", maxBytes, 0, Integer.MAX_VALUE);
        this.maxFields = Settings.inRange("withMaxFields", maxFields, 0, Integer.MAX_VALUE);
        this.fieldOverhead = Settings.inRange("withFieldOverhead", fieldOverhead, 0, Integer.MAX_VALUE);
    }

    /** Returns no limits. Paths are folded all the same, and baggage keeps to its own budget. */
    public static SizeLimits none() {
        return NONE;
    }

    /** Returns a limit on the bytes of all headers, with no overhead and any number of headers. */
    public static SizeLimits ofBytes(int maxBytes) {
        return new SizeLimits(maxBytes, Integer.MAX_VALUE, 0);
    }

    /** Returns these limits with a limit on the number of headers. */
    public SizeLimits withMaxFields(int fields) {
        return new SizeLimits(maxBytes, fields, fieldOverhead);
    }

    /** Returns these limits with the bytes that each header costs beyond its key and value. */
    public SizeLimits withFieldOverhead(int bytes) {
        return new SizeLimits(maxBytes, maxFields, bytes);
    }

    /** Returns the limit on the bytes of all headers, or {@link Integer#MAX_VALUE} for none. */
    public int getMaxBytes() {
        return maxBytes;
    }

    /** Returns the limit on the number of headers, or {@link Integer#MAX_VALUE} for none. */
    public int getMaxFields() {
        return maxFields;
    }

    /** Returns the bytes that each header costs beyond its key and value. */
    public int getFieldOverhead() {
        return fieldOverhead;
    }

    boolean isNone() {
        return maxBytes == Integer.MAX_VALUE && maxFields == Integer.MAX_VALUE;
    }

    /**
     * Returns whether so many headers fit.
     *
     * @param textBytes what the keys and values of those that are text take
     * @param others how many are not text, and so are of no known size
     */
    boolean allow(long textBytes, int texts, int others) {
        return (long) texts + others <= maxFields && textBytes + (long) texts * fieldOverhead <= maxBytes;
    }
}
