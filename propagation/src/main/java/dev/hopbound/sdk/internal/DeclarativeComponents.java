package dev.hopbound.sdk.internal;

import static dev.hopbound.sdk.internal.PropagatorNames.HOPBOUND;

import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.incubator.config.DeclarativeConfigException;
import io.opentelemetry.api.incubator.config.DeclarativeConfigProperties;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.autoconfigure.declarativeconfig.DeclarativeConfiguration;
import io.opentelemetry.sdk.autoconfigure.spi.internal.ComponentProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;

/** Makes the three components that {@link DeclarativeModel} writes into a configuration file's model. */
public final class DeclarativeComponents {
    static final String SETTINGS = "flattened_settings";
    static final String DELEGATE = "delegate";

    private DeclarativeComponents() {}

    /** The propagator. */
    public static final class PropagatorProvider extends Named {
        @Override
        public Class<?> getType() {
            return TextMapPropagator.class;
        }

        @Override
        public Object create(DeclarativeConfigProperties config) {
            DeclarativeConfigProperties settings = config.getStructured(SETTINGS);
            if (settings == null) {
                // The model was not edited. Going on would lose the links and the sampling decision at the depth cap.
                throw new DeclarativeConfigException("Hopbound cannot add its sampler and span processor to this"
                        + " OpenTelemetry version's declarative configuration. Use OpenTelemetry 1.68 (Java agent"
                        + " 2.34), or otel.propagators=hopbound in place of the file");
            }
            return DeclarativeSettings.build(DeclarativeConfigProperties.toMap(settings));
        }
    }

    /** The wrapper around the file's sampler, or around the SDK's default. */
    public static final class SamplerProvider extends Named {
        @Override
        public Class<?> getType() {
            return Sampler.class;
        }

        @Override
        public Object create(DeclarativeConfigProperties config) {
            DeclarativeConfigProperties delegate = config.getStructured(DELEGATE);
            return HopboundSdk.sampler(
                    delegate == null
                            ? Sampler.parentBased(Sampler.alwaysOn())
                            : DeclarativeConfiguration.createSampler(delegate));
        }
    }

    /** The span processor. */
    public static final class SpanProcessorProvider extends Named {
        @Override
        public Class<?> getType() {
            return SpanProcessor.class;
        }

        @Override
        public Object create(DeclarativeConfigProperties config) {
            return HopboundSdk.spanProcessor();
        }
    }

    abstract static class Named implements ComponentProvider {
        @Override
        public String getName() {
            return HOPBOUND;
        }
    }
}
