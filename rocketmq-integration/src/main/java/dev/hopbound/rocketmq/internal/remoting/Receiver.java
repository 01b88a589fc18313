package dev.hopbound.rocketmq.internal.remoting;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.internal.core.Arrival;
import dev.hopbound.rocketmq.internal.core.Bookkeeping;
import dev.hopbound.rocketmq.internal.core.Draft;
import dev.hopbound.rocketmq.internal.core.Inbound;
import dev.hopbound.rocketmq.internal.core.Warnings;
import dev.hopbound.rocketmq.internal.runaway.HopWatch;
import dev.hopbound.rocketmq.internal.runaway.Runaway;
import java.net.SocketAddress;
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
    private final Set<MessageExt> rescued = Collections.newSetFromMap(weakMap());

    /** A local retry delivers the same object again. What a failing listener has left on it is not the client's. */
    private final Map<MessageExt, Map<String, String>> leftByListener = weakMap();

    final Warnings warnings;
    private final Inbound inbound;
    private final HopWatch<MessageExt> hopWatch;

    public Receiver(Inbound inbound, HopWatch<MessageExt> hopWatch, Warnings warnings) {
        this.inbound = inbound;
        this.hopWatch = hopWatch;
        this.warnings = warnings;
    }

    /**
     * Returns null if there is nothing to close. The caller passes the delivery's fatal error on, if it has one.
     *
     * @param hookContext null unless the consume hook calls
     * @param first false for a message of a list that has been taken in as a whole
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
        Arrival arrival = inbound.takeIn(topic, group, properties);
        if (arrival != null && first) {
            Bookkeeping.noteDelivery(
                    writtenByClient(message, properties), topic, Retries.isRetry(message, hookContext));
            if (Retries.hasTopicFromProperty(message)) {
                // Bookkeeping goes by the identity of strings, and an application that names the topic copies nothing.
                message.setTopic(new String(message.getTopic().toCharArray()));
            }
        }
        return arrival;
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

    private static <V> Map<MessageExt, V> weakMap() {
        return Caffeine.newBuilder()
                .weakKeys()
                .executor(Runnable::run)
                .<MessageExt, V>build()
                .asMap();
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
