package dev.hopbound.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.internal.Codec;
import dev.hopbound.internal.carrier.Format;
import dev.hopbound.internal.carrier.Growth;
import dev.hopbound.internal.log.Guard;
import dev.hopbound.internal.log.Printable;
import dev.hopbound.internal.log.Throttle;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.metrics.stats.CumulativeCount;
import org.jspecify.annotations.Nullable;

/** One producer's warnings of headers that grow, and their counts, which it shows in JMX as Kafka shows its own. */
final class GrownHeaders implements AutoCloseable {
    private static final Logger logger = Logger.getLogger(HopboundProducerInterceptor.class.getName());

    private final Guard guard = new Guard(logger, System::nanoTime);
    private final Throttle throttle = new Throttle(System::nanoTime);
    private final Growth growth = new Growth();
    private final Format format;
    private final String clientId;

    /** Made for the first header that grows, so that a healthy producer registers nothing. */
    private @Nullable Metrics metrics;

    GrownHeaders(HopboundPropagator propagator, Map<String, ?> config) {
        format = Codec.of(propagator).format;
        clientId = Objects.toString(config.get("client.id"), "");
    }

    void check(String topic, Headers sent) {
        try {
            LastPoll.compare(sent, (key, before, after) -> {
                byte[] newest = sent.lastHeader(key).value();
                if (format.isUnbounded(key, newest == null ? "" : new String(newest, UTF_8))) {
                    if (throttle.isDue(key)) {
                        String where = " on topic " + Printable.of(topic);
                        guard.log(Level.WARNING, "The header " + Growth.warning(key, where, before, after), null);
                    }
                    count(growth.label(key));
                }
            });
        } catch (Throwable e) {
            guard.failed("Reporting a header that grows", e);
        }
    }

    private synchronized void count(String key) {
        if (metrics == null) {
            JmxReporter jmx = new JmxReporter();
            jmx.contextChange(new KafkaMetricsContext("hopbound.kafka"));
            metrics = new Metrics();
            metrics.addReporter(jmx);
        }
        Sensor sensor = metrics.getSensor(key);
        if (sensor == null) {
            sensor = metrics.sensor(key);
            sensor.add(
                    metrics.metricName(
                            "grown-total",
                            "header-metrics",
                            "Records on which this header grew from a delivery to its resend",
                            "client-id",
                            clientId,
                            "key",
                            key),
                    new CumulativeCount());
        }
        sensor.record();
    }

    @Override
    public synchronized void close() {
        if (metrics != null) {
            metrics.close();
            metrics = null;
        }
    }
}
