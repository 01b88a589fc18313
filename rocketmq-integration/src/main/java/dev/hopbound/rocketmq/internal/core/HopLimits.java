package dev.hopbound.rocketmq.internal.core;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The hops that a chain may make on each topic before it counts as a runaway loop. They can change while messages flow. */
public final class HopLimits {
    /** The limit of a topic whose hops count against no limit. */
    public static final int EXEMPT = 0;
    /** Stands for the limit of a topic that has been given none. */
    public static final int UNSET = -1;

    final PerTopic<Integer> limits;

    HopLimits(TracingSettings settings) {
        limits = new PerTopic<>(settings.runawayHops, settings.topicRunawayHops);
    }

    public void set(int hops) {
        limits.set(TracingSettings.checkedHops(TracingSettings.RUNAWAY_HOPS, hops));
    }

    public void set(String topic, @Nullable Integer hops) {
        limits.set(
                requireNonNull(topic, "topic"),
                hops == null ? null : TracingSettings.checkedHops(TracingSettings.TOPIC_RUNAWAY_HOPS, hops));
    }

    public int of(String topic) {
        return limits.of(topic);
    }

    public boolean hasAny() {
        return limits.general() > 0 || limits.topics().values().stream().anyMatch(limit -> limit > 0);
    }

    Counting countingOn(String topic) {
        int limit = of(topic);
        if (limit == UNSET) {
            return limits.hasTopics() ? Counting.UNLIMITED : Counting.NONE;
        }
        return limit == EXEMPT ? Counting.EXEMPT : Counting.LIMITED;
    }
}
