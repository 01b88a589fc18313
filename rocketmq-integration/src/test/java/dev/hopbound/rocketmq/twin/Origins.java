package dev.hopbound.rocketmq.twin;

import static java.util.stream.Collectors.toCollection;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;

/**
 * Knows where each map and each value of one run came from, and so which differences the manual allows. Values are known
 * by identity, which follows them through any copy. It shares no code or list with the hooks.
 */
final class Origins {
    /** Their values differ between any two runs, so only their presence counts. */
    private static final Set<String> VARIES = names(
            "UNIQ_KEY __transactionId__ CORRELATION_ID REPLY_TO_CLIENT MIN_OFFSET MAX_OFFSET CONSUME_START_TIME",
            "ORIGIN_MESSAGE_ID POP_CK 1ST_POP_TIME TRANSACTION_CHECK_TIMES TRAN_PREPARED_QUEUE_OFFSET TRANS_OFFSET",
            "REAL_QID TIMER_OUT_MS TIMER_ENQUEUE_MS TIMER_DEQUEUE_MS TIMER_DELIVER_MS transaction");

    private static final Set<String> STALE_BY_SHAPE =
            names("MIN_OFFSET MAX_OFFSET CONSUME_START_TIME POP_CK 1ST_POP_TIME");
    private static final Set<String> STALE_AS_DELIVERED =
            names("TRANSACTION_CHECK_TIMES TIMER_ENQUEUE_MS TIMER_DEQUEUE_MS TIMER_ROLL_TIMES");
    /** Stale too, unless a dead letter is on its way to another topic than it died on. */
    private static final Set<String> HISTORY = names(
            "MSG_REGION TRACE_ON REAL_TOPIC REAL_QID TRAN_PREPARED_QUEUE_OFFSET WAIT",
            "RETRY_TOPIC ORIGIN_MESSAGE_ID RECONSUME_TIME MAX_RECONSUME_TIMES ORIGIN_GROUP");

    private static final Set<String> TIMERS = names("TIMER_DELAY_SEC TIMER_DELAY_MS TIMER_DELIVER_MS");
    private static final Set<String> NOTES_OF_A_TIMER =
            names("REAL_TOPIC REAL_QID TIMER_OUT_MS TIMER_ENQUEUE_MS TIMER_DEQUEUE_MS");

    private static final Pattern BAGGAGE_NAME = Pattern.compile("\\bentry\\d+\\b");

    private final Twin twin;
    private final IdentityHashMap<Message, Map<String, String>> maps = new IdentityHashMap<>();
    private final Set<String> own = identitySet();
    private final Set<String> delivered = identitySet();
    private final Set<String> copiedByValue = identitySet();
    private final Set<String> tracing = identitySet();
    private final Set<String> excused = identitySet();
    /** For the values of a dead letter, the topic that it died on. */
    private final IdentityHashMap<String, String> diedOn = new IdentityHashMap<>();

    Origins(Twin twin) {
        this.twin = twin;
    }

    static boolean isTracingName(String key) {
        return key.matches("traceparent|tracestate|uber-trace-id|uberctx-.*|baggage|rpcId|reqId|RPCID");
    }

    /** Returns the program's baggage entries in either format. No two have the same name. */
    static Set<String> baggageIn(Map<String, String> properties) {
        Set<String> names = new TreeSet<>();
        Matcher name = BAGGAGE_NAME.matcher(properties.keySet() + " " + properties.get("baggage"));
        while (name.find()) {
            names.add(name.group());
        }
        return names;
    }

    void give(Message message, Map<String, String> properties) {
        MessageAccessor.setProperties(message, properties);
        maps.put(message, properties);
    }

    /** Returns the map that the application or the client last gave a message. */
    Map<String, String> mapOf(Message message) {
        return maps.computeIfAbsent(message, Message::getProperties);
    }

    /** Returns an equal string that is known to be the application's. */
    String own(String value) {
        String fresh = String.valueOf(value.toCharArray());
        own.add(fresh);
        return fresh;
    }

    String copyByValue(String value) {
        String copy = own(value);
        for (Set<String> kind : Arrays.asList(tracing, excused)) {
            if (kind.contains(value)) {
                kind.add(copy);
            }
        }
        if (isFromADelivery(value)) {
            copiedByValue.add(copy);
        }
        return copy;
    }

    /** @param excusedKeys what the send was allowed to change, and so may differ from here on */
    void noteDelivery(Message message, Set<String> excusedKeys, boolean isDeadLetter) {
        Map<String, String> properties = mapOf(message);
        properties.forEach((key, value) -> {
            if (!own.contains(value)) {
                delivered.add(value);
            }
            if (excusedKeys.contains(key)) {
                excused.add(value);
            }
            if (isDeadLetter && !excusedKeys.contains("RETRY_TOPIC")) {
                diedOn.put(value, properties.get("RETRY_TOPIC"));
            }
        });
        noteCompaction(message);
    }

    /** Hopbound may have rewritten the tracing fields in the application's own map. */
    void noteCompaction(Message message) {
        Map<String, String> properties = mapOf(message);
        tracingKeys(properties).forEach(key -> tracing.add(properties.get(key)));
    }

    boolean isFromADelivery(String value) {
        return delivered.contains(value) || copiedByValue.contains(value);
    }

    boolean hasPath(Map<String, String> properties) {
        return isPath(properties.get("rpcId"), properties) || isPath(properties.get("RPCID"), properties);
    }

    /** Returns the keys in which the twins may differ already. */
    Set<String> excusedKeys(Map<String, String> properties) {
        return keys(properties, (key, value) -> excused.contains(value));
    }

    /** Returns the keys in which the twins may differ once a map is sent to a topic. */
    Set<String> excusedInASend(Map<String, String> properties, String topic) {
        boolean isCopy = properties.values().stream().anyMatch(this::isFromADelivery);
        boolean newTimer = asksForANewTimer(properties);
        Set<String> keys = keys(
                properties,
                (key, value) -> excused.contains(value)
                        || (STALE_BY_SHAPE.contains(key) && isCopy && value.matches("\\d+( .*)?"))
                        || ((STALE_AS_DELIVERED.contains(key) || (newTimer && TIMERS.contains(key)))
                                && delivered.contains(value))
                        || (HISTORY.contains(key)
                                && delivered.contains(value)
                                && diedOn.getOrDefault(value, topic).endsWith(topic)));
        // Whether a message gets these for a deadline depends on how soon the broker has it.
        if (newTimer || properties.containsKey("TIMER_DELIVER_MS") || keys.contains("TIMER_OUT_MS")) {
            keys.addAll(NOTES_OF_A_TIMER);
        }
        // A trace id that only the traced twin was given makes a path of a short value.
        if (twin.tracing != null && tracing.contains(properties.get("reqId"))) {
            keys.addAll(keys(properties, (key, value) -> key.equalsIgnoreCase("rpcId") && isPath(value, properties)));
        }
        return keys;
    }

    /** Untraced, the copy of a timer message skips such a timer. */
    boolean asksForANewTimer(Map<String, String> properties) {
        return delivered.contains(properties.get("TIMER_OUT_MS"))
                && TIMERS.stream().map(properties::get).anyMatch(own::contains);
    }

    /** Fills a view with properties of the application's, which no send may change. */
    View show(View view, Map<String, String> properties) {
        properties.forEach((key, value) -> view.properties.put(
                key, VARIES.contains(key) && !Property.isOne(key, value) ? "(varies)" : twin.anonymous(value)));
        view.tracing.addAll(keys(properties, (key, value) -> tracing.contains(value)));
        view.excused.addAll(excusedKeys(properties));
        return view;
    }

    /** Fills a view with properties as one send has edited them. */
    View showSent(View view, Map<String, String> properties, Set<String> excusedKeys) {
        view.tracing.addAll(tracingKeys(properties));
        view.excused.addAll(excusedKeys);
        return show(view, properties);
    }

    /** Hopbound may add a field under any of its names, but may replace only a value that is no application's. */
    private Set<String> tracingKeys(Map<String, String> properties) {
        return keys(properties, (key, value) -> {
            if (twin.tracing != null || !key.matches("baggage|rpcId|reqId|RPCID")) {
                return isTracingName(key);
            }
            return key.equals("baggage") ? value.matches("\\w+=\\w+") : isPath(value, properties);
        });
    }

    private static boolean isPath(String value, Map<String, String> beside) {
        return value != null
                && value.matches(beside.containsKey("reqId") ? "[\\d.]+" : "\\d+(\\.\\d+){4,}|[01]\\.1(\\.\\d+)*");
    }

    private static Set<String> keys(Map<String, String> properties, BiPredicate<String, String> test) {
        return properties.entrySet().stream()
                .filter(entry -> test.test(entry.getKey(), entry.getValue()))
                .map(Map.Entry::getKey)
                .collect(toCollection(HashSet::new));
    }

    private static Set<String> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    private static Set<String> names(String... lines) {
        return new HashSet<>(Arrays.asList(String.join(" ", lines).split(" ", -1)));
    }
}
