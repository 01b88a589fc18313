package dev.hopbound;

import dev.hopbound.internal.Wire;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Propagates W3C trace context and baggage, Jaeger headers and hierarchical ids such as {@code rpcId}, in fields whose
 * size does not depend on how far a chain has come.
 *
 * <p>Use it in place of the {@code tracecontext}, {@code baggage} and {@code jaeger} propagators. It is immutable and
 * thread-safe, and never throws at run time: a field that cannot be read is ignored.
 *
 * <p>A {@link TextMapSetter} cannot remove a key, so inject into a carrier that holds no older context. The RocketMQ
 * hooks see to that themselves.
 */
public final class HopboundPropagator implements TextMapPropagator {
    private static final Logger logger = Logger.getLogger(HopboundPropagator.class.getName());

    private final Wire wire;
    private final List<String> fields;

    HopboundPropagator(Wire wire) {
        this.wire = wire;
        this.fields = Collections.unmodifiableList(wire.fieldNames());
    }

    /** Returns a propagator with the default settings, and any {@code otel.hopbound.*} ones that the system has. */
    public static HopboundPropagator create() {
        return builder().build();
    }

    /** Returns a builder that starts from the {@code otel.hopbound.*} system properties and environment variables. */
    public static HopboundPropagatorBuilder builder() {
        return new HopboundPropagatorBuilder();
    }

    @Override
    public Collection<String> fields() {
        return fields;
    }

    @Override
    public <C> void inject(Context context, @Nullable C carrier, TextMapSetter<C> setter) {
        try {
            wire.inject(context, carrier, setter);
        } catch (RuntimeException e) {
            logger.log(Level.FINE, "Could not inject the context", e);
        }
    }

    @Override
    public <C> Context extract(Context context, @Nullable C carrier, TextMapGetter<C> getter) {
        if (context == null) {
            return Context.root();
        }
        try {
            return wire.extract(context, carrier, getter);
        } catch (RuntimeException e) {
            logger.log(Level.FINE, "Could not extract a context", e);
            return context;
        }
    }

    @Override
    public String toString() {
        return "HopboundPropagator";
    }
}
