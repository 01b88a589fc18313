package dev.hopbound.rocketmq.internal.core;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.ChainAttributes;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.internal.carrier.Growth;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.RecentChains;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import java.net.SocketAddress;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The way of a delivery by either client: take in each message, open the span, report. */
public final class Inbound {
    private final TracingParts parts;
    private final boolean mdcEnabled;

    /** Whether the client lets a received message be changed, as the remoting client does. */
    private final boolean compacts;

    public Inbound(TracingParts parts, TracingSettings settings) {
        this.parts = parts;
        this.mdcEnabled = settings.mdcEnabled;
        this.compacts = parts.limit == PropertyLimit.BROKER;
    }

    /** Reads a message, and compacts its properties in place. Returns null if its topic is switched off. */
    public @Nullable Arrival takeIn(String topic, String group, Map<String, String> properties) {
        return takeIn(topic, group, properties, false);
    }

    /** The same for a message that is only handed to the application, whose work on it is out of sight. */
    public @Nullable Arrival takeInPulled(String topic, String group, Map<String, String> properties) {
        return takeIn(topic, group, properties, true);
    }

    private @Nullable Arrival takeIn(String topic, String group, Map<String, String> properties, boolean pulled) {
        Mode mode = parts.modes.of(topic);
        if (mode == Mode.OFF) {
            return null;
        }
        Context extracted = Tally.afterDelivery(parts.editor.extract(properties), parts.hopLimits.countingOn(topic));
        Destination destination =
                pulled ? parts.metrics.receiving(topic, group) : parts.metrics.processing(topic, group);
        long mostBytes = PropertyBudget.mostBytesOf(properties);
        boolean atLimit = mostBytes > parts.limit.budget && parts.limit.isInDangerZone(properties);
        Arrival arrival = new Arrival(mode, destination, properties, extracted, atLimit);
        arrival.large = mostBytes < Growth.LARGE_BYTES ? LargeValues.NONE : LargeValues.of(properties);
        RecentChains recent = parts.recentChains;
        if (recent != null) {
            recent.offer(topic, group, extracted, properties, arrival.hops, arrival.bytes());
        }
        if (compacts && mode == Mode.ENFORCE && mayShrink(arrival)) {
            // The client's fallback resend uses this map, which is what frees a stuck queue.
            parts.editor.compact(properties);
        }
        return arrival;
    }

    private boolean mayShrink(Arrival arrival) {
        return arrival.atLimit
                || ReceivedState.orNothing(arrival.extracted).replaced != null
                || !parts.format.trim.isEmpty()
                || (arrival.large != LargeValues.NONE
                        && arrival.large.sizes.keySet().stream().anyMatch(key -> parts.kindOf(key) != null));
    }

    /**
     * Returns a delivery that is current on this thread. The caller closes it, and passes its fatal error on.
     *
     * @param arrivals at least one
     * @param size how many messages the application gets, with those that are switched off
     * @param first false for a message that has been taken in before, so that nothing is counted twice
     */
    public Delivery open(
            List<Arrival> arrivals,
            int size,
            boolean first,
            @Nullable String namespace,
            @Nullable SocketAddress broker) {
        // A list from a retry queue can mix topics, and so modes.
        Arrival lead = arrivals.get(0);
        for (int i = 1; i < arrivals.size() && lead.mode != Mode.ENFORCE; i++) {
            lead = arrivals.get(i).mode == Mode.ENFORCE ? arrivals.get(i) : lead;
        }
        Delivery delivery = new Delivery(lead.destination, size, namespace, broker, parts.warnings);
        delivery.counted = first && parts.traces() ? size : 0;
        delivery.timed = lead.received != null;
        try {
            for (int i = 0; i < arrivals.size(); i++) {
                delivery.large = delivery.large.and(arrivals.get(i).large);
            }
            if (size > 1 || lead.mode != Mode.ENFORCE) {
                delivery.counting = parts.hopLimits.countingOn(lead.destination.topic);
            }
            Context traced = Context.root();
            if (lead.mode == Mode.ENFORCE) {
                traced = parts.traces() ? trace(delivery, arrivals) : sent(delivery, lead);
                delivery.traced = traced.with(delivery.large).with(delivery.counting);
            }
            resume(delivery);
            for (int i = 0; first && i < arrivals.size(); i++) {
                report(delivery, arrivals.get(i), traced);
            }
        } catch (Throwable e) {
            delivery.failed("Tracing a delivery", e);
        }
        return delivery;
    }

    /** Puts a delivery on this thread, which need not be the one that received it. */
    public void resume(Delivery delivery) {
        Context traced = delivery.traced;
        if (traced != null && parts.traces()) {
            delivery.makeCurrent(traced);
        } else if (traced != null && (ReceivedState.orNothing(traced).parkedAt() > 0 || Tally.in(traced) != null)) {
            delivery.keepOnThread(traced);
        } else if (delivery.large != LargeValues.NONE || delivery.counting != Counting.NONE) {
            delivery.keepOnThread(Context.root().with(delivery.large).with(delivery.counting));
        }
        if (traced != null && mdcEnabled) {
            delivery.setMdc(traced);
        }
    }

    /** If the span cannot start, only the span is lost. */
    private Context trace(Delivery delivery, List<Arrival> arrivals) {
        Arrival only = delivery.size == 1 ? arrivals.get(0) : null;
        Context received = only != null ? only.received : null;
        Context traced = received != null ? received : only != null ? only.extracted : Context.root();
        try {
            Span span = requireNonNull(parts.spans)
                    .start(
                            SpanKind.CONSUMER,
                            delivery,
                            only != null ? only.properties : Collections.emptyMap(),
                            Delivered.addTo(ThreadScope.current(delivery), traced));
            delivery.span = span;
            traced = traced.with(span);
            if (only == null && span.isRecording()) {
                span.setAttribute(Semconv.BATCH_COUNT, (long) delivery.size);
                arrivals.stream()
                        .filter(arrival -> arrival.mode == Mode.ENFORCE)
                        .forEach(arrival -> ChainAttributes.link(span, arrival.extracted));
            }
            if (received == null && ReceivedState.orNothing(traced).predecessor() != null) {
                delivery.count(Metric.ROLLOVERS, 1);
            }
        } catch (Throwable e) {
            delivery.failed(MessagingSpans.STARTING, e);
        }
        return only != null ? Delivered.mark(traced, only.extracted, only.properties, parts.format.fields) : traced;
    }

    /** Hooks that only bound start no trace at the depth cap, so the sender's is the one to log. */
    private static Context sent(Delivery delivery, Arrival arrival) {
        return delivery.size == 1 ? Contexts.asSent(arrival.extracted) : Context.root();
    }

    private void report(Delivery delivery, Arrival arrival, Context traced) {
        Destination destination = arrival.destination;
        delivery.measure(destination, arrival.size, arrival.extracted, 0);
        if (arrival.mode == Mode.OBSERVE) {
            parts.observed(destination.topic, arrival.properties);
            return;
        }
        if (compacts && arrival.atLimit) {
            parts.warnings.checkSize(destination.topic, arrival.properties);
        }
        // With neither a new value nor a span to take the path's place, nothing is folded until the message is sent.
        if (compacts || parts.traces()) {
            delivery.folded(destination, arrival.extracted, traced);
        }
    }
}
