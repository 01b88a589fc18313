package dev.hopbound.conformance.example;

import dev.hopbound.conformance.PropagatorContract;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.Properties;

/** The manual's example. It is in a package of its own, so that it sees only what a user sees. */
@SuppressWarnings("deprecation")
class PropertiesCarrierTest extends PropagatorContract<Properties> {
    @Override
    protected Properties newCarrier() {
        return new Properties();
    }

    @Override
    protected TextMapSetter<Properties> setter() {
        return Properties::setProperty;
    }

    @Override
    protected TextMapGetter<Properties> getter() {
        return new TextMapGetter<Properties>() {
            @Override
            public Iterable<String> keys(Properties carrier) {
                return carrier.stringPropertyNames();
            }

            @Override
            public String get(Properties carrier, String key) {
                return carrier.getProperty(key);
            }
        };
    }
}
