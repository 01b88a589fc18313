package dev.hopbound.rocketmq;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.Contexts;
import dev.hopbound.rocketmq.internal.Bookkeeping;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.PropertyEditor;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.Context;
import java.util.HashMap;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Inject and extract for RocketMQ's gRPC client, which has no hooks. It works on plain maps, keeps within the proxy's
 * 16 KiB and 128 properties, and needs no RocketMQ class. It makes no spans. Immutable and thread-safe.
 */
public final class GrpcPropagation {
    private static final int LIMIT = 16 * 1024;
    private static final int MAX_PROPERTIES = 128;
    private static final Logger logger = Logger.getLogger(GrpcPropagation.class.getName());

    private final PropertyEditor editor;

    private GrpcPropagation(PropertyEditor editor) {
        this.editor = editor;
    }

    /** Follows the settings of this OpenTelemetry's Hopbound propagator, or if it has none, the system's. */
    public static GrpcPropagation create(OpenTelemetry openTelemetry) {
        return new GrpcPropagation(PropertyEditor.of(
                requireNonNull(openTelemetry, "openTelemetry").getPropagators().getTextMapPropagator()));
    }

    /** Returns the context that a received message's properties carry. */
    public Context extract(Map<String, String> properties) {
        try {
            return editor.wire().extract(properties);
        } catch (RuntimeException e) {
            logger.log(Level.FINE, "Could not extract a context", e);
            return Context.root();
        }
    }

    /**
     * Returns the properties to build a message with: the given ones, with {@code context} in place of any tracing
     * fields and without stale bookkeeping. The given map is not changed.
     */
    public Map<String, String> inject(Context context, Map<String, String> properties) {
        try {
            Context parent = Contexts.parentOf(context, extract(properties));
            return new HashMap<>(editor.forSend(
                    parent, properties, Bookkeeping.NEW_MESSAGE, LIMIT - PropertyBudget.RESERVE, MAX_PROPERTIES));
        } catch (RuntimeException e) {
            logger.log(Level.FINE, "Could not inject the context", e);
            return properties;
        }
    }
}
