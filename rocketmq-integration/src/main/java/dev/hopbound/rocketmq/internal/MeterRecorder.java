package dev.hopbound.rocketmq.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.DoubleHistogramBuilder;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.LongHistogram;
import io.opentelemetry.api.metrics.Meter;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;

/** Records to an OpenTelemetry meter. */
final class MeterRecorder implements Recorder {
    private final Map<Metric, ObjDoubleConsumer<Attributes>> instruments = new EnumMap<>(Metric.class);

    MeterRecorder(Meter meter) {
        for (Metric metric : Metric.values()) {
            instruments.put(metric, instrumentOf(meter, metric));
        }
    }

    @Override
    public void record(Metric metric, double value, Attributes attributes) {
        requireNonNull(instruments.get(metric)).accept(attributes, value);
    }

    private static ObjDoubleConsumer<Attributes> instrumentOf(Meter meter, Metric metric) {
        if (metric.isCounter()) {
            LongCounter counter = meter.counterBuilder(metric.instrument)
                    .setUnit(metric.unit)
                    .setDescription(metric.description)
                    .build();
            return (attributes, value) -> counter.add((long) value, attributes);
        }
        DoubleHistogramBuilder builder =
                meter.histogramBuilder(metric.instrument).setUnit(metric.unit).setDescription(metric.description);
        if (metric.isDuration()) {
            DoubleHistogram seconds = builder.setExplicitBucketBoundariesAdvice(
                            metric.buckets().boxed().collect(toList()))
                    .build();
            return (attributes, value) -> seconds.record(value, attributes);
        }
        LongHistogram histogram = builder.ofLongs()
                .setExplicitBucketBoundariesAdvice(
                        metric.buckets().mapToObj(bucket -> (long) bucket).collect(toList()))
                .build();
        return (attributes, value) -> histogram.record((long) value, attributes);
    }
}
