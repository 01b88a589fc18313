package dev.hopbound.rocketmq.internal;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What broker and client note on a message about one delivery, and a copied property map drags into the next. */
public enum Bookkeeping {
    /** A new message: all of it is stale. */
    NEW_MESSAGE,
    /** The consumed message itself: the client still needs some of it to acknowledge and to reply. */
    CONSUMED_MESSAGE,
    /** Not being sent, or being sent to a retry or dead-letter topic, where it is meant to go along. */
    CURRENT;

    private static final Set<String> STALE = new HashSet<>(Arrays.asList(
            // Every delivery.
            "MIN_OFFSET",
            "MAX_OFFSET",
            "CONSUME_START_TIME",
            "CLUSTER",
            "MSG_REGION",
            "TRACE_ON",
            // Delay levels, timers and transactions. A leftover TIMER_OUT_MS makes the broker skip the new delay.
            "REAL_TOPIC",
            "REAL_QID",
            "TIMER_OUT_MS",
            "TIMER_ENQUEUE_MS",
            "TIMER_DEQUEUE_MS",
            "TIMER_ROLL_TIMES",
            "TRANSACTION_CHECK_TIMES",
            "TRAN_PREPARED_QUEUE_OFFSET",
            // Retries.
            "RETRY_TOPIC",
            "ORIGIN_MESSAGE_ID",
            "RECONSUME_TIME",
            "MAX_RECONSUME_TIMES",
            // Pop.
            "POP_CK",
            "1ST_POP_TIME",
            "ORIGIN_GROUP"));

    /** The broker deletes the first and overwrites the second, so keeping them costs no stored byte. */
    private static final Set<String> NEEDED_BY_CONSUMER = new HashSet<>(Arrays.asList("POP_CK", "CLUSTER"));

    /** Returns whether the key must not go out with the message. */
    public boolean isStale(String key) {
        return this != CURRENT && STALE.contains(key) && (this == NEW_MESSAGE || !NEEDED_BY_CONSUMER.contains(key));
    }

    /**
     * The broker's retry copy says WAIT=false whatever the message said. Copied along, that is a byte longer than the default
     * and turns synchronous flushing off for the rest of the chain.
     */
    void resetWait(Map<String, String> given, Map<String, String> edited) {
        if (this != CURRENT && given.containsKey("RETRY_TOPIC")) {
            edited.replace("WAIT", "false", "true");
        }
    }
}
