package dev.hopbound.rocketmq;

import static java.util.Objects.requireNonNull;

import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.internal.Codec;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.Version;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.log.Guard;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.core.Bookkeeping;
import dev.hopbound.rocketmq.internal.core.Delivered;
import dev.hopbound.rocketmq.internal.core.PropertyLimit;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.Context;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Logger;

/**
 * Inject and extract for RocketMQ's gRPC client, which has no hooks. It works on plain maps, keeps within the proxy's
 * 16 KiB and 128 properties, and needs no RocketMQ class. It makes no spans; {@link GrpcTracing} does.
 * Immutable and thread-safe.
 */
public final class GrpcPropagation {
    private final Guard guard = new Guard(Logger.getLogger(GrpcPropagation.class.getName()), System::nanoTime);
    private final HeaderEditor<Map<String, String>> editor;
    private final FieldTable fields;

    private GrpcPropagation(OpenTelemetry openTelemetry) {
        HopboundPropagator propagator = TracingParts.propagatorOf(openTelemetry, guard::failed);
        editor = PropertyBudget.editor(propagator, PropertyLimit.atProxy(0));
        fields = Codec.of(propagator).format.fields;
    }

    /** Follows the settings of this OpenTelemetry's Hopbound propagator, or if it has none, the system's. */
    public static GrpcPropagation create(OpenTelemetry openTelemetry) {
        Version.require("hopbound-rocketmq", Version.AT_COMPILE_TIME);
        return new GrpcPropagation(requireNonNull(openTelemetry, "openTelemetry"));
    }

    /** Returns the current context with the span and the baggage that a received message's properties carry. */
    public Context extract(Map<String, String> properties) {
        Context extracted = editor.extract(properties);
        try {
            if (properties != null) {
                Bookkeeping.noteDelivery(properties, "", false);
            }
            return Delivered.addTo(
                    Context.current(),
                    extracted == Context.root() ? extracted : Delivered.mark(extracted, extracted, properties, fields));
        } catch (Throwable e) {
            guard.failed("Reading the properties", e);
            return extracted;
        }
    }

    /**
     * Returns the properties to build a message with: the given ones, with {@code context} in place of any tracing
     * fields and without stale bookkeeping. The given map is not changed.
     */
    public Map<String, String> inject(Context context, Map<String, String> properties) {
        try {
            Map<String, String> edited = new HashMap<>(properties);
            edited.values().removeIf(Objects::isNull);
            Bookkeeping.removeStale(edited, "", null);
            Context extracted = editor.extract(edited);
            Context own = Delivered.withoutOtherDelivery(context, extracted, edited);
            editor.inject(Contexts.parentOf(own, extracted, false), edited);
            return edited;
        } catch (Throwable e) {
            guard.failed("Injecting the context", e);
            return properties;
        }
    }
}
