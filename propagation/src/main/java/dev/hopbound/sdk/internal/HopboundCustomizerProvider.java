package dev.hopbound.sdk.internal;

import static dev.hopbound.sdk.internal.PropagatorNames.B3_MULTI;
import static dev.hopbound.sdk.internal.PropagatorNames.HOPBOUND;
import static dev.hopbound.sdk.internal.PropagatorNames.JAEGER;
import static dev.hopbound.sdk.internal.PropagatorNames.REPLACED;

import dev.hopbound.internal.Settings;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizer;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizerProvider;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Switches the SDK parts on when {@code otel.propagators} names Hopbound, and does nothing otherwise. */
public final class HopboundCustomizerProvider implements AutoConfigurationCustomizerProvider {
    private static final String PROPAGATORS = "otel.propagators";

    @Override
    public void customize(AutoConfigurationCustomizer customizer) {
        customizer
                .addPropertiesCustomizer(HopboundCustomizerProvider::withoutReplacedPropagators)
                .addSamplerCustomizer((sampler, config) -> isOn(config) ? HopboundSdk.sampler(sampler) : sampler)
                .addTracerProviderCustomizer((builder, config) ->
                        isOn(config) ? builder.addSpanProcessor(HopboundSdk.spanProcessor()) : builder);
    }

    /** Late, so as to wrap the sampler that other customizers settle on. */
    @Override
    public int order() {
        return 1000;
    }

    private static Map<String, String> withoutReplacedPropagators(ConfigProperties config) {
        Map<String, String> overrides = new HashMap<>();
        List<String> names = new ArrayList<>(config.getList(PROPAGATORS));
        if (isOn(config)) {
            if (names.contains(JAEGER) && config.getString(Settings.JAEGER_ALWAYS) == null) {
                overrides.put(Settings.JAEGER_ALWAYS, "true");
            }
            if (names.contains(B3_MULTI) && config.getString(Settings.B3_RESERVED) == null) {
                overrides.put(Settings.B3_RESERVED, "true");
            }
            names.removeAll(REPLACED);
            names.add(HOPBOUND);
            overrides.put(PROPAGATORS, String.join(",", names));
        }
        return overrides;
    }

    private static boolean isOn(ConfigProperties config) {
        return config.getList(PROPAGATORS).contains(HOPBOUND);
    }
}
