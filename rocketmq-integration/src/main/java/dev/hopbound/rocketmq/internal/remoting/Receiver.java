package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.internal.core.Arrival;
import dev.hopbound.rocketmq.internal.core.Bookkeeping;
import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.Draft;
import dev.hopbound.rocketmq.internal.core.Inbound;
import dev.hopbound.rocketmq.internal.core.Outcome;
import dev.hopbound.rocketmq.internal.core.SharedValues;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import dev.hopbound.rocketmq.internal.core.Warnings;
import dev.hopbound.rocketmq.internal.core.WeakKeys;
import dev.hopbound.rocketmq.internal.runaway.HopWatch;
import dev.hopbound.rocketmq.internal.runaway.Runaway;
import java.net.SocketAddress;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** Passes the remoting client's messages through {@link Inbound} and the limit on hops. */
public final class Receiver {
    /** The messages that came too large for the broker to take back. */
    private final Set<MessageExt> rescued = WeakKeys.set();

    /** A local retry delivers the same object again. What a failing listener has left on it is not the client's. */
    private final Map<MessageExt, Map<String, String>> leftByListener = WeakKeys.map();

    /** What {@link #foldEarly} has taken in, with the tracing fields as it left them. */
    private final Map<MessageExt, Map.Entry<Arrival, Map<String, String>>> foldedEarly = WeakKeys.map();

    final Warnings warnings;
    final TracingParts parts;
    private final Inbound inbound;
    private final HopWatch<MessageExt> hopWatch;

    public Receiver(Inbound inbound, HopWatch<MessageExt> hopWatch, TracingParts parts) {
        this.inbound = inbound;
        this.hopWatch = hopWatch;
        this.parts = parts;
        this.warnings = parts.warnings;
    }

    /**
     * Returns null if there is nothing to close. The caller passes the delivery's fatal error on, if it has one.
     *
     * @param hookContext null unless the consume hook calls
     * @param first false for a message that has been taken in before, with its list or as it was pulled
     */
    @Nullable
    @SuppressWarnings("ReferenceEquality") // Whether the list has been copied.
    Reception open(
            List<MessageExt> messages, String group, @Nullable ConsumeMessageContext hookContext, boolean first) {
        Reception reception = null;
        try {
            List<Arrival> arrivals = new ArrayList<>(messages.size());
            // The messages of the arrivals, which are all of them unless a topic is switched off.
            List<MessageExt> taken = messages;
            for (MessageExt message : messages) {
                Arrival arrival = takeIn(message, group, hookContext, first);
                if (arrival != null) {
                    arrivals.add(arrival);
                } else {
                    taken = taken == messages ? new ArrayList<>(messages) : taken;
                    taken.remove(arrivals.size());
                }
            }
            if (arrivals.isEmpty()) {
                return null;
            }
            String namespace = hookContext == null ? null : hookContext.getNamespace();
            SocketAddress broker = messages.get(0).getStoreHost();
            reception = new Reception(
                    inbound.open(arrivals, messages.size(), first, namespace, broker), messages, hookContext);
            for (int i = 0; first && i < arrivals.size(); i++) {
                watch(reception, arrivals.get(i), taken.get(i));
            }
        } catch (Throwable e) {
            (reception != null ? reception.delivery : warnings).failed("Tracing a delivery", e);
        }
        return reception;
    }

    /** Takes in a message that the application has pulled, under a span that ends at once. */
    void receivePulled(MessageExt message, String group, @Nullable String namespace) {
        Delivery delivery = null;
        try {
            String topic = Namespaces.strip(message.getTopic(), namespace);
            Map<String, String> properties = Loan.propertiesOf(message);
            Arrival arrival = inbound.takeInPulled(topic, group, properties);
            if (arrival == null) {
                return;
            }
            SharedValues.putInto(properties);
            Bookkeeping.noteDelivery(properties, topic, Retries.isRetry(message, null));
            delivery = inbound.open(Collections.singletonList(arrival), 1, true, namespace, message.getStoreHost());
            Pulled.note(message, parts.traces() ? delivery.traced() : null, parts);
            if (hopWatch.watch(delivery, arrival, message) != null) {
                warnings.notParked(topic);
            }
        } catch (Throwable e) {
            (delivery != null ? delivery : warnings).failed("Tracing a delivery", e);
        } finally {
            if (delivery != null) {
                delivery.close(Outcome.SUCCESS);
            }
        }
    }

    /** Takes in the messages that have a path, for {@link #open} to find. */
    void foldEarly(List<MessageExt> messages, String group) {
        try {
            for (MessageExt message : messages) {
                Map<String, String> properties = Loan.propertiesOf(message);
                Arrival arrival = parts.hasPath(properties)
                        ? inbound.takeIn(Namespaces.strip(message.getTopic(), null), group, properties)
                        : null;
                if (arrival != null) {
                    foldedEarly.put(
                            message,
                            new AbstractMap.SimpleImmutableEntry<>(arrival, parts.tracingFieldsOf(properties)));
                }
            }
        } catch (Throwable e) {
            warnings.failed("Tracing a delivery", e);
        }
    }

    void noteFailure(Reception reception) {
        try {
            reception.messages.forEach(message -> leftByListener.put(message, Draft.of(Loan.propertiesOf(message))));
        } catch (Throwable e) {
            reception.delivery.failed("Finishing a delivery", e);
        }
    }

    /** Warns of the runaways that no {@link GatedListener} has taken, and which the application therefore gets. */
    void reportUnparked(Reception reception) {
        if (reception.hasRunaways()) {
            reception.takeRunaways().values().forEach(runaway -> warnings.notParked(runaway.destination.topic));
        }
    }

    private @Nullable Arrival takeIn(
            MessageExt message, String group, @Nullable ConsumeMessageContext hookContext, boolean first) {
        String topic = Namespaces.strip(message.getTopic(), null);
        Map<String, String> properties = Loan.propertiesOf(message);
        Arrival early = takeFoldedEarly(message, topic, properties);
        Arrival arrival = early != null ? early : inbound.takeIn(topic, group, properties);
        Pulled pulled = first ? null : Pulled.of(message, parts);
        if (arrival != null && pulled != null) {
            arrival.received = pulled.received;
        }
        if (arrival != null && first) {
            Map<String, String> written = writtenByClient(message, properties);
            // On a local retry this is a copy, so a value that the listener has set stays its own.
            SharedValues.putInto(written);
            Bookkeeping.noteDelivery(written, topic, Retries.isRetry(message, hookContext));
            if (Retries.hasTopicFromProperty(message)) {
                // Bookkeeping goes by the identity of strings, and an application that names the topic copies nothing.
                message.setTopic(new String(message.getTopic().toCharArray()));
            }
        }
        return arrival;
    }

    /** Returns null also if a hook has since changed what was read. */
    private @Nullable Arrival takeFoldedEarly(MessageExt message, String topic, Map<String, String> properties) {
        Map.Entry<Arrival, Map<String, String>> early = foldedEarly.isEmpty() ? null : foldedEarly.remove(message);
        return early != null
                        && early.getKey().isOf(topic, properties)
                        && early.getValue().equals(parts.tracingFieldsOf(properties))
                ? early.getKey()
                : null;
    }

    /** Returns the properties, less those that were there when a listener last failed on this very object. */
    @SuppressWarnings("ReferenceEquality") // The client's own are new strings.
    private Map<String, String> writtenByClient(MessageExt message, Map<String, String> properties) {
        Map<String, String> left = leftByListener.isEmpty() ? null : leftByListener.get(message);
        if (left == null) {
            return properties;
        }
        Map<String, String> added = Draft.of(properties);
        added.entrySet().removeIf(property -> property.getValue() == left.get(property.getKey()));
        return added;
    }

    private void watch(Reception reception, Arrival arrival, MessageExt message) {
        if (!rescued.isEmpty() && rescued.contains(message)) {
            warnings.deliveredAgain(arrival.destination.topic);
        } else if (arrival.atLimit && arrival.mode == Mode.ENFORCE) {
            rescued.add(message);
        }
        Runaway runaway = hopWatch.watch(reception.delivery, arrival, message);
        if (runaway != null) {
            reception.addRunaway(message, runaway);
        }
    }
}
