package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.internal.carrier.Growth;
import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.Recorder;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A bounded number of series: a topic that comes too late is counted as {@code _OTHER}. */
public final class Metrics {
    public static final int MAX_SERIES = 500;
    static final String RECORDING = "Recording a metric";
    private static final AttributeKey<String> STEP = AttributeKey.stringKey("hopbound.step");

    private static final AttributeKey<String> KEY = AttributeKey.stringKey("hopbound.property.key");

    private final Growth growth = new Growth();

    /** Null if nothing reads the metrics, so that no size need be counted for them. */
    final @Nullable Recorder recorder;

    final PropertyLimit limit;
    private final Side sending = new Side(
            Semconv.SEND, AttributeKey.stringKey("hopbound.producer.group"), Metric.SENT, Metric.SEND_DURATION);
    private final Side processing =
            new Side(Semconv.PROCESS, Semconv.CONSUMER_GROUP, Metric.CONSUMED, Metric.PROCESS_DURATION);
    private final Side receiving = new Side(Semconv.RECEIVE, Semconv.CONSUMER_GROUP, Metric.CONSUMED, null);

    Metrics(@Nullable Recorder recorder, PropertyLimit limit) {
        this.recorder = recorder;
        this.limit = limit;
    }

    Destination sending(String topic, String group) {
        return sending.series(topic, group);
    }

    Destination processing(String topic, String group) {
        return processing.series(topic, group);
    }

    Destination receiving(String topic, String group) {
        return receiving.series(topic, group);
    }

    void grown(Destination destination, String key) {
        if (recorder != null) {
            Attributes withKey = destination.attributes.toBuilder()
                    .put(KEY, growth.label(key))
                    .build();
            recorder.record(Metric.GROWN, 1, withKey);
        }
    }

    /** @param step a constant that names the work */
    void failed(String step) {
        if (recorder != null) {
            recorder.record(Metric.FAILURES, 1, Attributes.of(STEP, step));
        }
    }

    /** Sending, receiving or processing. Series are never evicted, since that would not take them out of a metrics backend. */
    final class Side {
        final String operation;
        private final AttributeKey<String> groupKey;
        final Metric messages;
        final @Nullable Metric duration;

        private final Map<String, Map<String, Destination>> byGroupAndTopic = new ConcurrentHashMap<>();
        private final Attributes other;
        private volatile int count;

        private Side(String operation, AttributeKey<String> groupKey, Metric messages, @Nullable Metric duration) {
            this.operation = operation;
            this.groupKey = groupKey;
            this.messages = messages;
            this.duration = duration;
            this.other = attributes("_OTHER", "_OTHER");
        }

        private Attributes attributes(String topic, String group) {
            return Attributes.builder()
                    .put(Semconv.SYSTEM, Semconv.ROCKETMQ)
                    .put(Semconv.OPERATION_NAME, operation)
                    .put(Semconv.OPERATION_TYPE, operation)
                    .put(Semconv.DESTINATION, topic)
                    .put(groupKey, group)
                    .build();
        }

        private Destination series(String topic, String group) {
            Map<String, Destination> byTopic = byGroupAndTopic.get(group);
            Destination series = byTopic == null ? null : byTopic.get(topic);
            if (series != null) {
                return series;
            }
            return count >= MAX_SERIES ? new Destination(Metrics.this, this, topic, group, other) : add(topic, group);
        }

        private synchronized Destination add(String topic, String group) {
            if (count >= MAX_SERIES) {
                return series(topic, group);
            }
            Map<String, Destination> byTopic =
                    byGroupAndTopic.computeIfAbsent(group, unused -> new ConcurrentHashMap<>());
            Destination series = new Destination(Metrics.this, this, topic, group, attributes(topic, group));
            Destination earlier = byTopic.putIfAbsent(topic, series);
            if (earlier != null) {
                return earlier;
            }
            count++;
            return series;
        }
    }
}
