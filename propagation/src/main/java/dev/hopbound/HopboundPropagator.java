package dev.hopbound;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.Codec;
import dev.hopbound.internal.SettingsProbe;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Propagates W3C trace context and baggage, Jaeger headers and hierarchical ids such as {@code rpcId}, in fields whose
 * size does not depend on how far a chain has come.
 *
 * <p>Use it in place of the {@code tracecontext}, {@code baggage} and {@code jaeger} propagators. It is immutable and
 * thread-safe, and throws nothing at run time but errors that are fatal to the JVM: a field that cannot be read is
 * ignored.
 *
 * <p>A {@link TextMapSetter} cannot remove a key, so inject into a carrier that holds no older context. For one that
 * may, use an {@linkplain #editor editor}.
 */
public final class HopboundPropagator implements TextMapPropagator {
    private final Codec codec;
    private final List<String> fields;

    HopboundPropagator(Codec codec) {
        this.codec = codec;
        this.fields = Collections.unmodifiableList(codec.format.fields.all().stream()
                // Instrumentation clears these on a carrier, so names that other software uses too are left out.
                .filter(field -> !field.kind.isPassedThrough() && !field.dialect.sharesNames())
                .map(field -> field.name)
                .collect(Collectors.toList()));
    }

    /** Returns a propagator with the default settings, and any {@code otel.hopbound.*} ones that the system has. */
    public static HopboundPropagator create() {
        return builder().build();
    }

    /** Returns a builder that starts from the {@code otel.hopbound.*} system properties and environment variables. */
    public static HopboundPropagatorBuilder builder() {
        return new HopboundPropagatorBuilder();
    }

    /**
     * Returns a propagator with the settings of the Hopbound propagator that this one is or contains, also in another
     * class loader. If there is none, it has the system's settings.
     */
    public static HopboundPropagator from(TextMapPropagator propagator) {
        return requireNonNull(propagator, "propagator") instanceof HopboundPropagator
                ? (HopboundPropagator) propagator
                : builder().applySettings(SettingsProbe.ask(propagator)::get).build();
    }

    /** Returns an editor with this propagator's settings, for messages whose headers can be removed. */
    public <M> HeaderEditor<M> editor(HeaderCarrier<M> carrier, SizeLimits limits) {
        return new HeaderEditor<>(codec, codec.format, new GuardedCarrier<>(carrier, codec), limits);
    }

    @Override
    public Collection<String> fields() {
        return fields;
    }

    @Override
    public <C> void inject(Context context, @Nullable C carrier, TextMapSetter<C> setter) {
        codec.inject(context, carrier, setter);
    }

    @Override
    public <C> Context extract(Context context, @Nullable C carrier, TextMapGetter<C> getter) {
        return context == null ? Context.root() : codec.extract(context, carrier, getter);
    }

    @Override
    public String toString() {
        return SettingsProbe.PROPAGATOR_NAME;
    }
}
