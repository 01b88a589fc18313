package dev.hopbound.conformance;

import dev.hopbound.HopboundPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A carrier on which a header can be repeated, as in HTTP. */
final class Headers {
    static final TextMapPropagator HOPBOUND = HopboundPropagator.create();

    private static final TextMapGetter<Headers> GETTER = new TextMapGetter<Headers>() {
        @Override
        @SuppressWarnings("deprecation")
        public Iterable<String> keys(Headers carrier) {
            return carrier.values.keySet();
        }

        @Override
        public String get(Headers carrier, String key) {
            Iterator<String> all = getAll(carrier, key);
            return all.hasNext() ? all.next() : null;
        }

        @Override
        public Iterator<String> getAll(Headers carrier, String key) {
            return carrier.values.getOrDefault(key, Collections.emptyList()).iterator();
        }
    };

    private final Map<String, List<String>> values = new LinkedHashMap<>();

    static Headers of(Map<String, String> fields) {
        Headers headers = new Headers();
        fields.forEach(headers::add);
        return headers;
    }

    static Map<String, String> injected(TextMapPropagator propagator, Context context) {
        Map<String, String> fields = new HashMap<>();
        propagator.inject(context, fields, Map::put);
        return fields;
    }

    Headers add(String key, String value) {
        values.computeIfAbsent(key, unused -> new ArrayList<>()).add(value);
        return this;
    }

    Context extract(TextMapPropagator propagator) {
        return propagator.extract(Context.root(), this, GETTER);
    }
}
