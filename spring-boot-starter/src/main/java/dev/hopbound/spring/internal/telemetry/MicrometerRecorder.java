package dev.hopbound.spring.internal.telemetry;

import static java.util.Objects.requireNonNull;

import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.Recorder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.opentelemetry.api.common.Attributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleConsumer;

/** Records to Micrometer, so that Prometheus gets the names, units and buckets that OpenTelemetry would give it. */
final class MicrometerRecorder implements Recorder {
    /**
     * Micrometer's Prometheus registry drops a meter whose tag keys differ from those of the first of its name. To
     * Prometheus itself an empty label is no label.
     */
    private static final Tags OPTIONAL = Tags.of(
            Tag.of("hopbound.producer.group", ""),
            Tag.of("messaging.consumer.group.name", ""),
            Tag.of("error.type", ""),
            Tag.of("hopbound.rocketmq.response.code", ""));

    private final MeterRegistry registry;

    /** The hooks bound the number of attribute sets. */
    private final Map<Metric, Map<Attributes, DoubleConsumer>> meters = new EnumMap<>(Metric.class);

    /** Takes an object, so that callers load without Micrometer. */
    MicrometerRecorder(Object registry) {
        this.registry = (MeterRegistry) registry;
        for (Metric metric : Metric.values()) {
            meters.put(metric, new ConcurrentHashMap<>());
        }
    }

    static Class<?> registryType() {
        return MeterRegistry.class;
    }

    @Override
    public void record(Metric metric, double value, Attributes attributes) {
        Map<Attributes, DoubleConsumer> series = requireNonNull(meters.get(metric));
        DoubleConsumer meter = series.get(attributes);
        if (meter == null) {
            meter = register(metric, tagsOf(attributes));
            series.put(attributes, meter);
        }
        meter.accept(value);
    }

    private DoubleConsumer register(Metric metric, Tags tags) {
        if (metric.isCounter()) {
            return Counter.builder(metric.instrument)
                    .description(metric.description)
                    .tags(tags)
                    .register(registry)::increment;
        }
        if (metric.isDuration()) {
            Timer timer = Timer.builder(metric.instrument)
                    .description(metric.description)
                    .serviceLevelObjectives(metric.buckets()
                            .mapToObj(MicrometerRecorder::durationOf)
                            .toArray(Duration[]::new))
                    .tags(tags)
                    .register(registry);
            return seconds -> timer.record(durationOf(seconds));
        }
        return DistributionSummary.builder(metric.instrument)
                .description(metric.description)
                .baseUnit(metric.unit.equals("By") ? "bytes" : null)
                .serviceLevelObjectives(metric.buckets().toArray())
                .tags(tags)
                .register(registry)::record;
    }

    private static Duration durationOf(double seconds) {
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    private static Tags tagsOf(Attributes attributes) {
        List<Tag> tags = new ArrayList<>();
        attributes.forEach((key, value) -> tags.add(Tag.of(key.getKey(), value.toString())));
        return OPTIONAL.and(tags);
    }
}
