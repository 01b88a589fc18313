package dev.hopbound.internal;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Extraction and injection under one configuration. */
public final class Wire {
    private final Config config;
    private final Extractor extractor;

    public Wire(Config config) {
        this.config = config;
        this.extractor = new Extractor(config);
    }

    /** Returns the wire of the Hopbound propagator that this one is or contains. */
    public static @Nullable Wire find(TextMapPropagator propagator) {
        Probe probe = new Probe();
        propagator.extract(Context.root(), probe, probe);
        return probe.found;
    }

    public MapWire forMaps() {
        return new MapWire(config, extractor);
    }

    public List<String> fieldNames() {
        return config.fields.all().stream()
                .filter(field -> !field.kind.isCarried())
                .map(field -> field.name)
                .collect(Collectors.toList());
    }

    public <C> Context extract(Context context, @Nullable C carrier, TextMapGetter<C> getter) {
        if (getter instanceof Probe) {
            ((Probe) getter).found = this;
            return context;
        }
        return extractor.extract(context, carrier, getter);
    }

    public <C> void inject(Context context, @Nullable C carrier, TextMapSetter<C> setter) {
        new Injection(context, 1, false, config).write(carrier, setter);
    }

    /** An empty carrier that a Hopbound propagator answers, however deep in a composite it sits. */
    private static final class Probe implements TextMapGetter<Object> {
        @Nullable
        Wire found;

        @Override
        @SuppressWarnings("deprecation")
        public Iterable<String> keys(Object carrier) {
            return Collections.emptyList();
        }

        @Override
        public @Nullable String get(@Nullable Object carrier, String key) {
            return null;
        }
    }
}
