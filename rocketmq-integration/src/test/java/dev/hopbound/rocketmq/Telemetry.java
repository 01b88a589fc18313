package dev.hopbound.rocketmq;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.internal.core.Semconv;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.testing.exporter.InMemoryMetricReader;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An SDK whose spans and metrics, and Hopbound's log, a test can read. */
final class Telemetry extends Handler implements BeforeEachCallback, AfterEachCallback {
    private static final Logger LOGGER = Logger.getLogger("dev.hopbound.rocketmq");

    final List<String> log = new CopyOnWriteArrayList<>();

    private final InMemorySpanExporter spans = InMemorySpanExporter.create();
    private final InMemoryMetricReader metrics = InMemoryMetricReader.create();
    private final Thread testThread = Thread.currentThread();

    final OpenTelemetrySdk sdk = HopboundSdk.builder(
                    SdkTracerProvider.builder().addSpanProcessor(SimpleSpanProcessor.create(spans)),
                    Sampler.parentBased(Sampler.alwaysOn()),
                    HopboundPropagator.create())
            .setMeterProvider(
                    SdkMeterProvider.builder().registerMetricReader(metrics).build())
            .build();

    Hooks hooks(UnaryOperator<RocketMqTracingBuilder> settings) {
        return new Hooks(settings.apply(RocketMqTracing.builder(sdk)).build());
    }

    List<SpanData> spans() {
        return spans.getFinishedSpanItems();
    }

    List<String> errorTypes() {
        return spans().stream()
                .map(span -> span.getAttributes().get(Semconv.ERROR_TYPE))
                .collect(Collectors.toList());
    }

    Map<String, MetricData> metrics() {
        return metrics.collectAllMetrics().stream().collect(Collectors.toMap(MetricData::getName, metric -> metric));
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        LOGGER.addHandler(this);
        LOGGER.setUseParentHandlers(false);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        LOGGER.removeHandler(this);
        LOGGER.setUseParentHandlers(true);
    }

    @Override
    public void publish(LogRecord record) {
        // The logger is global, and other tests' clients may still be running.
        if (Thread.currentThread() == testThread) {
            log.add(record.getLevel() + " " + record.getMessage());
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
