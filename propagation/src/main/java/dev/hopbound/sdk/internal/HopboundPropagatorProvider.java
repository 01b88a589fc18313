package dev.hopbound.sdk.internal;

import static dev.hopbound.sdk.internal.PropagatorNames.HOPBOUND;

import dev.hopbound.HopboundPropagator;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurablePropagatorProvider;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;

/** Makes {@code hopbound} a name that {@code otel.propagators} accepts. */
public final class HopboundPropagatorProvider implements ConfigurablePropagatorProvider {
    @Override
    public String getName() {
        return HOPBOUND;
    }

    @Override
    public TextMapPropagator getPropagator(ConfigProperties config) {
        try {
            return HopboundPropagator.builder().applySettings(config::getString).build();
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(String.valueOf(e.getMessage()), e);
        }
    }
}
