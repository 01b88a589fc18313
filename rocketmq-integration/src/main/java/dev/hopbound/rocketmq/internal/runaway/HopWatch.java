package dev.hopbound.rocketmq.internal.runaway;

import static java.util.Objects.requireNonNull;

import dev.hopbound.Chain;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RunawayAction;
import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.core.Arrival;
import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.PerTopic;
import dev.hopbound.rocketmq.internal.core.ThreadScope;
import dev.hopbound.rocketmq.internal.core.TracingSettings;
import dev.hopbound.rocketmq.internal.core.Warnings;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the hop count of each delivered message, for the hop listener and for the limit on runaway loops.
 *
 * @param <M> the client's type of message
 */
public final class HopWatch<M> {
    private final Warnings warnings;
    private final int listenerHops;
    private final @Nullable BiConsumer<M, Chain> listener;

    /** The hops that a chain may make before it counts as a runaway loop, or 0 for any number. */
    private final PerTopic<Integer> allowedHops;

    private volatile RunawayAction action;

    public HopWatch(TracingSettings settings, @Nullable BiConsumer<M, Chain> listener, Warnings warnings) {
        this.warnings = warnings;
        this.listenerHops = settings.listenerHops;
        this.listener = listener;
        this.allowedHops = new PerTopic<>(settings.runawayHops, settings.topicRunawayHops);
        this.action = settings.runawayAction;
    }

    public void setHops(int hops) {
        allowedHops.set(TracingSettings.checkedHops(TracingSettings.RUNAWAY_HOPS, hops));
    }

    public void setHops(String topic, @Nullable Integer hops) {
        allowedHops.set(
                requireNonNull(topic, "topic"),
                hops == null ? null : TracingSettings.checkedHops(TracingSettings.TOPIC_RUNAWAY_HOPS, hops));
    }

    public void setAction(RunawayAction action) {
        this.action = requireNonNull(action, TracingSettings.RUNAWAY_ACTION);
    }

    /** Returns the runaway, if the message is one that is to be dead-lettered. */
    public @Nullable Runaway watch(Delivery delivery, Arrival arrival, M message) {
        int allowed = allowedHops.of(arrival.destination.topic);
        if (allowed == 0 && listener == null) {
            return null;
        }
        Chain chain = Chain.fromContext(arrival.extracted);
        Runaway runaway = runawayOf(arrival, chain, allowed);
        BiConsumer<M, Chain> due = chain.getHops() > listenerHops ? listener : null;
        if (runaway == null && due == null) {
            return null;
        }
        // Only the consumer span of a single message is in that message's trace.
        boolean inItsTrace = delivery.hasSpan() && delivery.size == 1;
        ThreadScope scope = inItsTrace ? null : ThreadScope.adding(Contexts.asSent(arrival.extracted));
        if (scope != null) {
            scope.open(delivery);
        }
        try {
            if (runaway != null) {
                warnings.runaway(arrival.destination.topic, runaway.reason(), chain);
                delivery.count(arrival.destination, Metric.RUNAWAYS, 1);
            }
            if (due != null) {
                due.accept(message, chain);
            }
        } catch (Throwable e) {
            delivery.failed("The hop listener", e);
        } finally {
            if (scope != null) {
                scope.close(delivery);
            }
        }
        return arrival.mode == Mode.ENFORCE && action == RunawayAction.DEAD_LETTER ? runaway : null;
    }

    private static @Nullable Runaway runawayOf(Arrival arrival, Chain chain, int allowed) {
        // Whoever reads a dead-letter queue expects long chains.
        if (allowed == 0 || chain.getHops() <= allowed || arrival.destination.topic.startsWith("%DLQ%")) {
            return null;
        }
        int marked = ReceivedState.orNothing(arrival.extracted).parkedAt();
        int parkedAt = marked <= chain.getHops() ? marked : 0;
        return chain.getHops() - parkedAt > allowed ? new Runaway(arrival, chain, allowed, parkedAt) : null;
    }
}
