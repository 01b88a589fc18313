package dev.hopbound.cli.cluster;

import com.google.gson.JsonObject;

/**
 * The messages of one queue that a consumer has pulled and not finished. It tells only their count, and the first and
 * last offset.
 */
public final class Holding {
    public final ConsumerState consumer;

    /** It is 0 for a pull consumer, whose application decides what is finished. */
    public final long count;

    public final long first;
    public final long last;

    /** The offset that the consumer would commit, or -1 if it has none yet. */
    public final long commitOffset;

    /** When it last began a pull, by its own clock. It has one pull under way at a time. */
    public final long lastPull;

    /** When a concurrent listener last returned, or an orderly one was last called. */
    public final long lastConsume;

    Holding(ConsumerState consumer, JsonObject json) {
        this.consumer = consumer;
        long waiting = number(json, "cachedMsgCount");
        // An orderly consumer counts apart those that are in its listener, which come before the others.
        long inListener = number(json, "transactionMsgCount");
        count = consumer.isPush ? waiting + inListener : 0;
        first = number(json, inListener > 0 ? "transactionMsgMinOffset" : "cachedMsgMinOffset");
        last = number(json, waiting > 0 ? "cachedMsgMaxOffset" : "transactionMsgMaxOffset");
        commitOffset = number(json, "commitOffset");
        lastPull = number(json, "lastPullTimestamp");
        lastConsume = number(json, "lastConsumeTimestamp");
    }

    /** Returns whether the messages lie so far apart that the consumer pulls no more of the queue. */
    public boolean stopsPulling() {
        return !consumer.ordered && last - first > consumer.maxSpan;
    }

    public boolean isSameAs(Holding other) {
        return count == other.count && first == other.first && last == other.last;
    }

    private static long number(JsonObject json, String name) {
        return json.has(name) ? json.get(name).getAsLong() : 0;
    }
}
