package dev.hopbound.rocketmq.twin;

import dev.hopbound.rocketmq.broker.Messages;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.Message;

/** What one message of one send must and may be stored with, where the untraced twin cannot tell. */
final class Expected {
    Set<String> excused = new HashSet<>();
    /** The keys that another thread has written too late to count. */
    final Set<String> overtaken = new HashSet<>();

    private final Run run;
    private final String topic;
    private final boolean isHooked;
    private final Set<String> callersBaggage = Scopes.baggage();
    private final Set<String> addedBaggage;
    private final boolean underOwnSpan;

    private final Set<String> allowedBaggage = new HashSet<>();
    private Set<String> requiredBaggage = new HashSet<>();
    private String chain;
    private String copiedTimer;
    private boolean mustWait;

    /** To be made on the caller's thread. */
    Expected(Run run, String topic, boolean isHooked) {
        this.run = run;
        this.topic = topic;
        this.isHooked = isHooked && run.twin.tracing != null;
        addedBaggage = run.scopes.added();
        underOwnSpan = run.scopes.hasOwnSpan();
    }

    /** Takes in the application's map. It can change until the client encodes it, so this may be called again. */
    void read(Map<String, String> properties) {
        String traceparent = properties.get("traceparent");
        Map<String, String> source = run.origins.isFromADelivery(traceparent) ? run.arrivals.get(traceparent) : null;
        Set<String> baggage = Origins.baggageIn(properties);
        allowedBaggage.addAll(baggage);
        if (isHooked && run.twin.traces) {
            baggage.addAll(
                    source != null || run.hasMarksOfAnEarlierDelivery(properties) ? addedBaggage : callersBaggage);
            if (source == null && run.hasIdOfThisDelivery(properties)) {
                allowedBaggage.addAll(callersBaggage);
            }
            allowedBaggage.addAll(baggage);
            allowedBaggage.addAll(source != null ? Origins.baggageIn(source) : baggage);
            boolean hasRoom = !properties.containsKey("padding");
            boolean hasOwnFields = Stream.of("baggage", "Baggage", "TraceParent", "TRACESTATE")
                    .anyMatch(key -> Property.isOne(key, properties.get(key)));
            requiredBaggage = hasRoom && !hasOwnFields ? baggage : new HashSet<>();
            chain = hasRoom && !hasOwnFields && source != null && !underOwnSpan ? chainOf(properties) : null;
        }
        excused = run.origins.excusedInASend(properties, topic);
        excused.addAll(overtaken);
        copiedTimer = properties.get("TIMER_OUT_MS");
        mustWait = isHooked && run.origins.asksForANewTimer(properties);
    }

    /** The message may change after Hopbound has seen it, or is a retry that a listener may have changed. */
    void requireNothing() {
        requiredBaggage.clear();
        chain = null;
        mustWait = false;
    }

    void allow(Set<String> baggage, Set<String> excusedKeys) {
        allowedBaggage.addAll(baggage);
        excused.addAll(excusedKeys);
    }

    /** These facts are empty or false in the untraced twin. */
    void show(View view, Message stored) {
        Map<String, String> properties = stored.getProperties();
        Set<String> baggage = Origins.baggageIn(properties);
        boolean hasCopiedTimer = copiedTimer != null && copiedTimer.equals(properties.get("TIMER_OUT_MS"));
        run.origins
                .showSent(view, properties, excused)
                .fact("body", Messages.bodyOf(stored))
                .fact("foreign baggage", Scopes.without(baggage, allowedBaggage))
                .fact("lost baggage", Scopes.without(requiredBaggage, baggage))
                .fact("leaving its delivery's chain", chain != null && !chain.equals(chainOf(properties)))
                .fact("skipping its timer", mustWait && hasCopiedTimer);
        if (hasCopiedTimer) {
            view.properties.put("TIMER_OUT_MS", "(as copied)");
        }
    }

    private static String chainOf(Map<String, String> properties) {
        Matcher id = Pattern.compile("hb=.*?-(\\p{XDigit}{32})").matcher(properties.getOrDefault("tracestate", ""));
        return id.find() ? id.group(1) : null;
    }
}
