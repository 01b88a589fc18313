package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.Chain;
import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.Recorder;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.context.Context;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One operation, topic and group: its names and its measurements. */
public final class Destination {
    public final String topic;
    final String operation;
    final @Nullable String consumerGroup;
    final String spanName;
    private final @Nullable Recorder recorder;
    private final PropertyLimit limit;
    private final Metrics.Side side;
    final Attributes attributes;

    /** @param attributes what its measurements are filed under */
    Destination(Metrics metrics, Metrics.Side side, String topic, String group, Attributes attributes) {
        this.recorder = metrics.recorder;
        this.limit = metrics.limit;
        this.side = side;
        this.operation = side.operation;
        this.topic = topic;
        this.consumerGroup = operation.equals(Semconv.SEND) ? null : group;
        this.spanName = operation + ' ' + topic;
        this.attributes = attributes;
    }

    /** Counts no bytes if nothing reads the metrics. */
    int sizeOf(Map<String, String> properties) {
        return recorder == null ? 0 : PropertyBudget.sizeOf(properties);
    }

    long startTime() {
        return recorder == null ? 0 : System.nanoTime();
    }

    void record(Metric metric, int value) {
        if (recorder != null) {
            recorder.record(metric, value, attributes);
        }
    }

    void measure(int size, Context context, int hop) {
        if (recorder != null) {
            record(Metric.PROPERTY_BYTES, size);
            record(Metric.HOPS, Chain.fromContext(context).getHops() + hop);
            if (size > limit.budget) {
                record(Metric.NEAR_LIMIT, 1);
            }
        }
    }

    void finished(int messages, long startTime, Outcome outcome) {
        if (recorder != null) {
            Attributes all = outcome == Outcome.SUCCESS
                    ? attributes
                    : attributes.toBuilder().putAll(outcome.attributes).build();
            if (messages > 0) {
                recorder.record(side.messages, messages, all);
            }
            if (side.duration != null) {
                recorder.record(side.duration, (System.nanoTime() - startTime) / 1e9, all);
            }
        }
    }
}
