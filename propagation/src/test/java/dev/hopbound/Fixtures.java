package dev.hopbound;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Carriers and ids that the tests share. */
public final class Fixtures {
    public static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    public static final String CHAIN = "7c1d52e09ab34f6688d0c4a1f2e3b597";
    public static final String SPAN = "00f067aa0ba902b7";
    public static final String OTHER_SPAN = "19f4c2aa07d3e6b1";
    public static final String TRACEPARENT = "00-" + TRACE + "-" + SPAN + "-01";

    public static final TextMapSetter<Map<String, String>> SETTER = Map::put;
    public static final TextMapGetter<Map<String, String>> GETTER = new TextMapGetter<Map<String, String>>() {
        @Override
        @SuppressWarnings("deprecation")
        public Iterable<String> keys(Map<String, String> carrier) {
            return carrier.keySet();
        }

        @Override
        public String get(Map<String, String> carrier, String key) {
            return carrier.get(key);
        }
    };

    private static final HopboundPropagator DEFAULT = HopboundPropagator.create();

    private Fixtures() {}

    public static Map<String, String> carrier(String... keysAndValues) {
        Map<String, String> carrier = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            carrier.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return carrier;
    }

    public static Context extract(String... keysAndValues) {
        return extract(DEFAULT, carrier(keysAndValues));
    }

    public static Context extract(TextMapPropagator propagator, Map<String, String> carrier) {
        return propagator.extract(Context.root(), carrier, GETTER);
    }

    public static Map<String, String> inject(Context context) {
        return inject(DEFAULT, context);
    }

    public static Map<String, String> inject(TextMapPropagator propagator, Context context) {
        Map<String, String> carrier = new LinkedHashMap<>();
        propagator.inject(context, carrier, SETTER);
        return carrier;
    }

    /** One hop with no SDK. */
    public static Map<String, String> hop(String... keysAndValues) {
        return hop(DEFAULT, carrier(keysAndValues));
    }

    public static Map<String, String> hop(TextMapPropagator propagator, Map<String, String> carrier) {
        return inject(propagator, extract(propagator, carrier));
    }

    /** The member that {@link #SPAN} would have sent. */
    public static String hb(int hops, int depth) {
        return String.format(Locale.ROOT, "hb=10-%08d-%05d-%s-%s", hops, depth, CHAIN, SPAN.substring(8));
    }

    public static SpanContext spanOf(Context context) {
        return Span.fromContext(context).getSpanContext();
    }

    /** A context with a local, sampled span and this trace state. */
    public static Context contextOf(TraceState state) {
        return Context.root().with(Span.wrap(SpanContext.create(TRACE, SPAN, TraceFlags.getSampled(), state)));
    }

    public static String repeat(String text, int times) {
        return String.join("", Collections.nCopies(times, text));
    }

    public static String path(int levels) {
        return "1" + repeat(".1", levels - 1);
    }

    public static int sizeOf(Map<String, String> carrier) {
        return carrier.entrySet().stream()
                .mapToInt(field -> (field.getKey() + field.getValue()).getBytes(StandardCharsets.UTF_8).length + 2)
                .sum();
    }
}
