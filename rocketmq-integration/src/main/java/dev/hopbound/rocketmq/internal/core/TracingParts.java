package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.internal.Codec;
import dev.hopbound.internal.carrier.Format;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldKind;
import dev.hopbound.internal.dialect.Medium;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.RecentChains;
import dev.hopbound.rocketmq.internal.Recorder;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts that the tracing of either client is made of. */
public final class TracingParts {
    public final Warnings warnings;
    public final PerTopic<Mode> modes;
    public final HopLimits hopLimits;

    /** Keeps within the broker's limit on properties. */
    public final HeaderEditor<Map<String, String>> editor;

    /** Null if the hooks only bound what another tracer writes. */
    final @Nullable MessagingSpans spans;

    final Metrics metrics;
    final PropertyLimit limit;
    final Format format;
    final HopboundPropagator propagator;

    /** Null unless somebody reads them. */
    volatile @Nullable RecentChains recentChains;

    public TracingParts(TracingSettings settings, PropertyLimit limit) {
        OpenTelemetry openTelemetry = settings.openTelemetry;
        this.limit = limit;
        warnings = new Warnings(settings.nanoClock, limit);
        modes = new PerTopic<>(settings.mode, settings.topicModes);
        hopLimits = new HopLimits(settings);
        propagator = settings.propagator != null ? settings.propagator : propagatorOf(openTelemetry, warnings);
        editor = PropertyBudget.editor(propagator, PropertyBudget.limits(PropertyBudget.BUDGET));
        format = Codec.of(propagator).format.on(Medium.ROCKETMQ);
        spans = settings.boundOnly
                ? null
                : from(
                        openTelemetry,
                        source -> new MessagingSpans(source.getTracer(Recorder.SCOPE)),
                        "Getting a tracer");
        metrics = from(openTelemetry, source -> new Metrics(Recorder.of(source), limit), "Getting a meter");
        warnings.countFailuresIn(metrics);
    }

    /** Returns one with the system's settings if the {@code OpenTelemetry} has no Hopbound propagator, or fails to say. */
    public static HopboundPropagator propagatorOf(OpenTelemetry openTelemetry, Failures failures) {
        TextMapPropagator configured = TextMapPropagator.noop();
        try {
            configured = openTelemetry.getPropagators().getTextMapPropagator();
        } catch (Throwable e) {
            failures.failed("Getting the propagators", e);
        }
        return HopboundPropagator.from(configured);
    }

    /** Returns whether the hooks make spans. Then a send adds a hop, and they own the standard messaging metrics. */
    public boolean traces() {
        return spans != null;
    }

    /** Returns the part that a key plays in tracing, or null if it plays none. */
    @Nullable
    FieldKind kindOf(String key) {
        Field field = format.fields.find(key);
        return field == null ? null : field.kind;
    }

    /** Returns the properties that are under a tracer's keys. */
    public Map<String, String> tracingFieldsOf(Map<String, String> properties) {
        Map<String, String> found = new HashMap<>();
        properties.forEach((key, value) -> {
            if (kindOf(key) != null) {
                found.put(key, value);
            }
        });
        return found;
    }

    /** Returns the values under the keys of trace ids, such as {@code reqId}, also where no path shows them to be such. */
    public Stream<String> bareTraceIdsOf(Arrival arrival) {
        return arrival.properties.entrySet().stream()
                .filter(property -> format.fields.mayBeTraceId(property.getKey(), property.getValue()))
                .map(Map.Entry::getValue);
    }

    public boolean hasPath(Map<String, String> properties) {
        return properties.keySet().stream().map(this::kindOf).anyMatch(kind -> kind != null && kind.isPath());
    }

    /** Returns the key of a path that is longer than any that Hopbound writes, or null. */
    public @Nullable String longPathKey(Map<String, String> properties) {
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (property.getValue() != null && format.fields.holdsLongPath(property.getKey(), property.getValue())) {
                return property.getKey();
            }
        }
        return null;
    }

    /** Warns of what enforce mode would have mended. */
    void observed(String topic, Map<String, String> properties) {
        warnings.checkSize(topic, properties);
        String key = longPathKey(properties);
        if (key != null) {
            warnings.longPathObserved(topic, key);
        }
    }

    /** Falls back on the no-op instance, since bounding needs no telemetry. */
    private <T> T from(OpenTelemetry openTelemetry, Function<OpenTelemetry, T> part, String what) {
        try {
            return part.apply(openTelemetry);
        } catch (Throwable e) {
            warnings.failed(what, e);
            return part.apply(OpenTelemetry.noop());
        }
    }
}
