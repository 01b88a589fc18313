package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.internal.text.Ascii;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What broker and client note on a message about one delivery, and a copied property map drags into the next.
 *
 * <p>A name alone proves nothing, as applications use these names too. Something is stale only on a copy of a whole
 * delivery, and only if it is the very string that was delivered: a copy shares that string, and a setter makes a new
 * one. The exception is what the client writes anew on every fetch, which is known by its shape.
 */
public final class Bookkeeping {
    /** Says why Hopbound has dead-lettered a message. */
    public static final String DEAD_LETTER_REASON = "HOPBOUND_DEAD_LETTER";

    /** Names the dead letter that the command-line tool has made this copy of. */
    public static final String REPLAY_MARK = "HOPBOUND_REPLAY_OF";

    private static final String RETRY_TOPIC = "RETRY_TOPIC";
    private static final String RECEIPT = "POP_CK";
    private static final String TIMER_DUE = "TIMER_OUT_MS";
    private static final String TRANSACTION_ID = "__transactionId__";
    private static final String CHECK_BACKS = "TRANSACTION_CHECK_TIMES";
    private static final String WAIT = "WAIT";
    private static final Pattern RECEIPT_SHAPE = Pattern.compile("(-?\\d+ ){5}");

    private static final String[] OF_A_FETCH = {"MIN_OFFSET", "MAX_OFFSET", "CONSUME_START_TIME", "1ST_POP_TIME"};
    private static final String[] OF_A_STORE = {
        "MSG_REGION",
        "TRACE_ON",
        "REAL_TOPIC",
        "REAL_QID",
        "TRAN_PREPARED_QUEUE_OFFSET",
        DEAD_LETTER_REASON,
        REPLAY_MARK
    };
    private static final String[] OF_A_RETRY = {
        RETRY_TOPIC, "ORIGIN_MESSAGE_ID", "RECONSUME_TIME", "MAX_RECONSUME_TIMES"
    };
    private static final String[] OF_A_POP_RETRY = {"ORIGIN_GROUP"};
    private static final String[] OF_A_CHECK_BACK = {CHECK_BACKS};
    private static final String[] OF_A_WAIT = {"TIMER_ENQUEUE_MS", "TIMER_DEQUEUE_MS", "TIMER_ROLL_TIMES"};
    private static final String[] OF_A_TIMER = {TIMER_DUE, "TIMER_DELAY_SEC", "TIMER_DELAY_MS", "TIMER_DELIVER_MS"};

    /** The strings that came with a delivery, by identity, and whether that was of a dead letter. */
    private static final Map<String, Boolean> DELIVERED = WeakKeys.map();

    private Bookkeeping() {}

    /** Notes the values that this delivery shows to be the broker's. */
    public static void noteDelivery(Map<String, String> properties, String topic, boolean retried) {
        boolean deadLetter = topic.startsWith("%DLQ%");
        note(properties, deadLetter, OF_A_STORE);
        if (retried) {
            note(properties, deadLetter, OF_A_RETRY);
        }
        if (retried && properties.containsKey(RETRY_TOPIC)) {
            note(properties, deadLetter, WAIT);
        }
        if (retried && properties.containsKey(RECEIPT)) {
            note(properties, deadLetter, OF_A_POP_RETRY);
        }
        if (properties.containsKey("PGROUP") || properties.containsKey(TRANSACTION_ID)) {
            note(properties, deadLetter, OF_A_CHECK_BACK);
        }
        if (properties.containsKey(TIMER_DUE)) {
            note(properties, deadLetter, OF_A_TIMER);
            note(properties, deadLetter, OF_A_WAIT);
        }
    }

    /**
     * Takes the stale bookkeeping out of a map that is about to be sent.
     *
     * @param topic where it goes, without the namespace
     */
    public static void removeStale(Map<String, String> properties, String topic, @Nullable String namespace) {
        // To a retry or dead-letter topic, the bookkeeping is meant to go along.
        if (topic.startsWith("%RETRY%") || topic.startsWith("%DLQ%")) {
            return;
        }
        // The gRPC proxy hides all the rest from a consumer. A copied count of check-backs would add up, until the
        // broker drops a half message without asking about it.
        if (properties.containsKey(TRANSACTION_ID)) {
            removeDelivered(properties, OF_A_CHECK_BACK);
        }
        if (!isCopyOfDelivery(properties)) {
            return;
        }
        for (String key : OF_A_FETCH) {
            if (isNumber(properties.get(key), 1)) {
                properties.remove(key);
            }
        }
        if (isReceipt(properties.get(RECEIPT))) {
            properties.remove(RECEIPT);
        }
        removeDelivered(properties, OF_A_CHECK_BACK);
        removeDelivered(properties, OF_A_WAIT);
        // The due time makes the broker ignore every timer request. So it stays on a plain forward, which must not wait
        // again, and goes with the old requests when the application has made a new one.
        if (wasDelivered(properties.get(TIMER_DUE))
                && Arrays.stream(OF_A_TIMER)
                        .map(properties::get)
                        .anyMatch(value -> value != null && !wasDelivered(value))) {
            removeDelivered(properties, OF_A_TIMER);
        }
        if (!isDeadLetterOnItsWayElsewhere(properties, topic, namespace)) {
            removeHistory(properties);
        }
    }

    /** Returns a string that the client has made for one fetched message alone, if this is that or a copy of it. */
    static @Nullable String fetchMarkOf(Map<String, String> properties) {
        String receipt = properties.get(RECEIPT);
        return isReceipt(receipt) ? receipt : isCopyOfDelivery(properties) ? properties.get("MAX_OFFSET") : null;
    }

    private static void removeHistory(Map<String, String> properties) {
        removeDelivered(properties, OF_A_STORE);
        removeDelivered(properties, OF_A_RETRY);
        removeDelivered(properties, OF_A_POP_RETRY);
        // A retry copy says WAIT=false whatever the message said. That is a byte longer than the default, and
        // would turn synchronous flushing off for the rest of the chain.
        String wait = properties.get(WAIT);
        if ("false".equals(wait) && wasDelivered(wait)) {
            properties.put(WAIT, "true");
        }
    }

    /** Whoever reviews a dead letter needs to know where it came from. Only a replay has no more use for that. */
    private static boolean isDeadLetterOnItsWayElsewhere(
            Map<String, String> properties, String topic, @Nullable String namespace) {
        String origin = properties.get(RETRY_TOPIC);
        boolean replay = topic.equals(origin) || (namespace != null && (namespace + '%' + topic).equals(origin));
        return !replay
                && Arrays.stream(OF_A_RETRY)
                        .map(properties::get)
                        .anyMatch(value -> value != null && DELIVERED.getOrDefault(value, false));
    }

    /** The client puts both offsets on what it pulls, a receipt on what it pops, and a time on what it pushes. */
    private static boolean isCopyOfDelivery(Map<String, String> properties) {
        return (isNumber(properties.get("MIN_OFFSET"), 1) && isNumber(properties.get("MAX_OFFSET"), 1))
                || isNumber(properties.get("CONSUME_START_TIME"), 13)
                || isReceipt(properties.get(RECEIPT))
                || wasDelivered(properties.get(TIMER_DUE));
    }

    private static boolean isReceipt(@Nullable String text) {
        return text != null && RECEIPT_SHAPE.matcher(text).lookingAt();
    }

    private static boolean isNumber(@Nullable String text, int minDigits) {
        return text != null && text.length() >= minDigits && Ascii.isDigits(text);
    }

    private static void note(Map<String, String> properties, boolean deadLetter, String... keys) {
        for (String key : keys) {
            String value = properties.get(key);
            if (value != null && !SharedValues.has(value)) {
                DELIVERED.put(value, deadLetter);
            }
        }
    }

    private static void removeDelivered(Map<String, String> properties, String... keys) {
        for (String key : keys) {
            if (wasDelivered(properties.get(key))) {
                properties.remove(key);
            }
        }
    }

    private static boolean wasDelivered(@Nullable String value) {
        return value != null && (SharedValues.has(value) || DELIVERED.containsKey(value));
    }
}
