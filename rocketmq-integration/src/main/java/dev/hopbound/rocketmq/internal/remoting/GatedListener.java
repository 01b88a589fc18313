package dev.hopbound.rocketmq.internal.remoting;

import static java.util.Objects.requireNonNull;

import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.Outcome;
import dev.hopbound.rocketmq.internal.core.ThreadScope;
import dev.hopbound.rocketmq.internal.core.Warnings;
import dev.hopbound.rocketmq.internal.runaway.DeadLetters;
import dev.hopbound.rocketmq.internal.runaway.Runaway;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/**
 * Stands before the application's listener. It parks the runaways that the consume hook has found in a delivery, notes what
 * the listener has acknowledged, and takes the delivery off the thread when the listener returns.
 */
final class GatedListener {
    private final ConsumeHook hook;
    private final @Nullable DeadLetters deadLetters;
    private final Warnings warnings;

    /** Whether an orderly listener does. A commit of a parked message would then take its open ones along. */
    private volatile boolean commitsByItself;

    GatedListener(ConsumeHook hook, @Nullable DeadLetters deadLetters, Warnings warnings) {
        this.hook = hook;
        this.deadLetters = deadLetters;
        this.warnings = warnings;
    }

    MessageListenerConcurrently concurrently(MessageListenerConcurrently listener) {
        return (messages, context) -> {
            Reception reception = hook.receptionOf(messages);
            if (reception == null) {
                return listener.consumeMessage(messages, context);
            }
            boolean covered = enter(reception);
            try {
                ConsumeConcurrentlyStatus status = parks(reception)
                        ? consume(reception, listener, context)
                        : listener.consumeMessage(messages, context);
                reception.partlyAcknowledged = context.getAckIndex() < messages.size() - 1;
                return status;
            } finally {
                leave(reception, covered);
            }
        };
    }

    MessageListenerOrderly orderly(MessageListenerOrderly listener) {
        return (messages, context) -> {
            Reception reception = hook.receptionOf(messages);
            if (reception == null) {
                return callInOrder(listener, messages, context);
            }
            boolean covered = enter(reception);
            try {
                return parks(reception)
                        ? consume(reception, listener, context)
                        : callInOrder(listener, messages, context);
            } finally {
                leave(reception, covered);
            }
        };
    }

    /** Returns whether a later hook has a scope open inside the delivery's, which that hook must close first. */
    private static boolean enter(Reception reception) {
        reception.gated = true;
        ThreadScope scope = reception.delivery.scope();
        return scope != null && scope.isCovered(reception.delivery);
    }

    private static void leave(Reception reception, boolean covered) {
        if (!covered) {
            reception.delivery.restoreThread();
        }
    }

    private boolean parks(Reception reception) {
        return deadLetters != null && reception.hasRunaways();
    }

    private ConsumeOrderlyStatus consume(
            Reception reception, MessageListenerOrderly listener, ConsumeOrderlyContext context) {
        Sorted sorted = parkRunaways(reception);
        if (sorted.failed.isEmpty() && !sorted.healthy.isEmpty()) {
            return callInOrder(listener, Collections.unmodifiableList(sorted.healthy), context);
        }
        context.setAutoCommit(!commitsByItself);
        return sorted.failed.isEmpty()
                ? ConsumeOrderlyStatus.SUCCESS
                : ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT;
    }

    private ConsumeOrderlyStatus callInOrder(
            MessageListenerOrderly listener, List<MessageExt> messages, ConsumeOrderlyContext context) {
        try {
            return listener.consumeMessage(messages, context);
        } finally {
            if (!context.isAutoCommit()) {
                commitsByItself = true;
            }
        }
    }

    /** The client acknowledges a prefix of its list and retries the rest, so the list is put into the order of outcomes. */
    private ConsumeConcurrentlyStatus consume(
            Reception reception, MessageListenerConcurrently listener, ConsumeConcurrentlyContext context) {
        Sorted sorted = parkRunaways(reception);
        List<MessageExt> reordered = new ArrayList<>(sorted.parked);
        reordered.addAll(sorted.healthy);
        reordered.addAll(sorted.failed);
        Collections.copy(reception.messages, reordered);

        int done = sorted.parked.size();
        if (!sorted.healthy.isEmpty() && succeeds(reception.delivery, listener, sorted.healthy, context)) {
            done += Math.max(-1, Math.min(context.getAckIndex(), sorted.healthy.size() - 1)) + 1;
        }
        context.setAckIndex(done - 1);
        return done > 0 ? ConsumeConcurrentlyStatus.CONSUME_SUCCESS : ConsumeConcurrentlyStatus.RECONSUME_LATER;
    }

    private boolean succeeds(
            Delivery delivery,
            MessageListenerConcurrently listener,
            List<MessageExt> messages,
            ConsumeConcurrentlyContext context) {
        try {
            ConsumeConcurrentlyStatus status = listener.consumeMessage(Collections.unmodifiableList(messages), context);
            if (status == ConsumeConcurrentlyStatus.CONSUME_SUCCESS) {
                return true;
            }
            delivery.fail(Outcome.failure(status == null ? "RETURNNULL" : status.name()));
        } catch (Throwable e) {
            // The client would catch it too, but then retry the parked messages with the others.
            warnings.listenerThrew(delivery.destination.topic, e);
            delivery.fail(Outcome.failure(e));
        }
        return false;
    }

    private Sorted parkRunaways(Reception reception) {
        DeadLetters letters = requireNonNull(deadLetters);
        Map<MessageExt, Runaway> runaways = reception.takeRunaways();
        Sorted sorted = new Sorted();
        for (MessageExt message : reception.messages) {
            Runaway runaway = runaways.get(message);
            if (runaway == null) {
                sorted.healthy.add(message);
            } else if (letters.park(message, runaway, reception.delivery)) {
                sorted.parked.add(message);
            } else if (letters.isRetried(message, runaway)) {
                sorted.failed.add(message);
            } else {
                sorted.healthy.add(message);
            }
        }
        return sorted;
    }

    private static final class Sorted {
        final List<MessageExt> parked = new ArrayList<>();
        final List<MessageExt> healthy = new ArrayList<>();
        final List<MessageExt> failed = new ArrayList<>();
    }
}
