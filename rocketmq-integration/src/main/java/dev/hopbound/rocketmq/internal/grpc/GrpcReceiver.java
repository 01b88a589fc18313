package dev.hopbound.rocketmq.internal.grpc;

import dev.hopbound.rocketmq.internal.core.Arrival;
import dev.hopbound.rocketmq.internal.core.Bookkeeping;
import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.Inbound;
import dev.hopbound.rocketmq.internal.core.Outcome;
import dev.hopbound.rocketmq.internal.core.Warnings;
import dev.hopbound.rocketmq.internal.runaway.HopWatch;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.MessageListener;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.jspecify.annotations.Nullable;

/**
 * Passes the gRPC client's messages through {@link Inbound} and the limit on hops. A message is left as it is, since the
 * client's class for it cannot be changed, and the client acknowledges no other.
 */
public final class GrpcReceiver {
    /** Null between listeners, so that a pooled thread pins no class loader. */
    private static final ThreadLocal<Map.@Nullable Entry<MessageView, Delivery>> LISTENING = new ThreadLocal<>();

    private final Inbound inbound;
    private final HopWatch<MessageView> hopWatch;
    private final Warnings warnings;

    public GrpcReceiver(Inbound inbound, HopWatch<MessageView> hopWatch, Warnings warnings) {
        this.inbound = inbound;
        this.hopWatch = hopWatch;
        this.warnings = warnings;
    }

    /** Returns the delivery that a wrapped listener on this thread is in, if that is of this message. */
    public static @Nullable Delivery listeningTo(MessageView message) {
        Map.Entry<MessageView, Delivery> listening = LISTENING.get();
        return listening != null && listening.getKey() == message ? listening.getValue() : null;
    }

    public ConsumeResult consume(String group, MessageView message, MessageListener listener) {
        Delivery delivery = listeningTo(message) != null ? null : open(group, message);
        if (delivery == null) {
            return listener.consume(message);
        }
        Map.Entry<MessageView, Delivery> enclosing = LISTENING.get();
        LISTENING.set(new AbstractMap.SimpleImmutableEntry<>(message, delivery));
        Outcome outcome = Outcome.NONE;
        try {
            delivery.passFatalError();
            ConsumeResult result = listener.consume(message);
            outcome = outcomeOf(result);
            return result;
        } catch (Throwable e) {
            delivery.fail(Outcome.failure(e));
            throw e;
        } finally {
            LISTENING.set(enclosing);
            delivery.close(outcome);
        }
    }

    /**
     * Returns a delivery that is current on this thread, or null if there is nothing to close. The caller passes its fatal
     * error on, if it has one.
     */
    public @Nullable Delivery open(String group, MessageView message) {
        Delivery delivery = null;
        try {
            Map<String, String> properties = GrpcProperties.of(message).all();
            Arrival arrival = inbound.takeIn(message.getTopic(), group, properties);
            if (arrival == null) {
                return null;
            }
            Bookkeeping.noteDelivery(properties, message.getTopic(), false);
            delivery = inbound.open(Collections.singletonList(arrival), 1, true, null, null);
            if (hopWatch.watch(delivery, arrival, message) != null) {
                warnings.notParked(message.getTopic());
            }
        } catch (Throwable e) {
            (delivery != null ? delivery : warnings).failed("Tracing a delivery", e);
        }
        return delivery;
    }

    private static Outcome outcomeOf(@Nullable ConsumeResult result) {
        if (result == null) {
            return Outcome.failure("RETURNNULL");
        }
        return ConsumeResult.SUCCESS.equals(result) ? Outcome.SUCCESS : Outcome.failure(result.name());
    }
}
