package dev.hopbound.rocketmq.internal.runaway;

import static java.util.Objects.requireNonNull;

import dev.hopbound.Chain;
import dev.hopbound.internal.Contexts;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RunawayAction;
import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.core.Arrival;
import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.HopLimits;
import dev.hopbound.rocketmq.internal.core.Tally;
import dev.hopbound.rocketmq.internal.core.ThreadScope;
import dev.hopbound.rocketmq.internal.core.TracingParts;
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
    /** Where no limit is set, a chain past this is reported, and never stopped. */
    private static final int DEFAULT_LIMIT = 10_000;

    public final HopLimits limits;
    public final ParkedChains parked;

    private final Warnings warnings;
    private final LoggedChains logged;
    private final int listenerHops;
    private final @Nullable BiConsumer<M, Chain> listener;

    private volatile RunawayAction action;

    public HopWatch(TracingSettings settings, @Nullable BiConsumer<M, Chain> listener, TracingParts parts) {
        this.limits = parts.hopLimits;
        this.parked = new ParkedChains(parts);
        this.warnings = parts.warnings;
        this.logged = new LoggedChains(settings.nanoClock);
        this.listenerHops = settings.listenerHops;
        this.listener = listener;
        this.action = settings.runawayAction;
    }

    public RunawayAction action() {
        return action;
    }

    public void setAction(RunawayAction action) {
        this.action = requireNonNull(action, TracingSettings.RUNAWAY_ACTION);
    }

    /** Parking needs no action, and a limit may yet be set while the service runs. So this is no error. */
    public void warnIfActionIsIdle() {
        if (action == RunawayAction.DEAD_LETTER && !limits.hasAny()) {
            warnings.actionWithoutLimit();
        }
    }

    /** Returns the runaway, if the message is one that is to be dead-lettered. */
    public @Nullable Runaway watch(Delivery delivery, Arrival arrival, M message) {
        Runaway runaway = runawayOf(arrival);
        BiConsumer<M, Chain> due = arrival.hops > listenerHops ? listener : null;
        if (runaway == null && due == null) {
            return null;
        }
        Chain chain = Chain.fromContext(arrival.extracted);
        // Only the consumer span of a single message is in that message's trace.
        boolean inItsTrace = delivery.hasSpan() && delivery.size == 1;
        ThreadScope scope = inItsTrace ? null : ThreadScope.adding(Contexts.asSent(arrival.extracted));
        if (scope != null) {
            scope.open(delivery);
        }
        try {
            if (runaway != null) {
                delivery.count(arrival.destination, Metric.RUNAWAYS, 1);
                if (logged.isDue(runaway.identity())) {
                    warnings.runaway(arrival.destination.topic, runaway.reason, arrival.names(chain));
                }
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
        return runaway != null && runaway.stops && arrival.mode == Mode.ENFORCE ? runaway : null;
    }

    private @Nullable Runaway runawayOf(Arrival arrival) {
        int hops = arrival.hops;
        String topic = arrival.destination.topic;
        // Whoever reads a dead-letter queue expects long chains.
        if (topic.startsWith("%DLQ%")) {
            return null;
        }
        if (parked.holds(arrival)) {
            return Runaway.parkedById(arrival);
        }
        int set = limits.of(topic);
        boolean isSet = set != HopLimits.UNSET;
        int limit = isSet ? set : DEFAULT_LIMIT;
        if (set == HopLimits.EXEMPT || hops <= limit) {
            return null;
        }
        int counted =
                isSet ? Tally.againstLimit(arrival.extracted, hops) : Tally.againstDefault(arrival.extracted, hops);
        return counted > limit
                ? Runaway.overLimit(arrival, counted, limit, isSet && action == RunawayAction.DEAD_LETTER)
                : null;
    }
}
