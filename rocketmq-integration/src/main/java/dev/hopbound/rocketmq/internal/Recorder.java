package dev.hopbound.rocketmq.internal;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.MeterProvider;
import org.jspecify.annotations.Nullable;

/** Takes the hooks' measurements. The starter has one for Micrometer. */
public interface Recorder {
    /** The name of the hooks' tracer and meter. */
    String SCOPE = "dev.hopbound.rocketmq";

    void record(Metric metric, double value, Attributes attributes);

    /**
     * Returns where the measurements for an {@code OpenTelemetry} go, or null if nothing would read them. That is its
     * meter, unless it is a recorder itself, as the starter's is.
     */
    static @Nullable Recorder of(OpenTelemetry openTelemetry) {
        if (openTelemetry instanceof Recorder) {
            return (Recorder) openTelemetry;
        }
        Meter meter = openTelemetry.getMeter(SCOPE);
        // An SDK with no metric reader hands out the API's no-op meter.
        return meter.getClass() == MeterProvider.noop().get(SCOPE).getClass() ? null : new MeterRecorder(meter);
    }
}
