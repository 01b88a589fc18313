package dev.hopbound.benchmarks;

import static java.util.Objects.requireNonNull;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The floor under Hopbound's propagator. It lists the keys, makes the objects that OpenTelemetry's API asks for, and writes
 * the same fields, with a new string for each that changes from hop to hop. It checks nothing and counts nothing.
 */
final class LeastPropagator implements TextMapPropagator {
    private static final ContextKey<List<String>> KEYS_AND_VALUES = ContextKey.named("fields");

    @Override
    public Collection<String> fields() {
        return List.of();
    }

    @Override
    @SuppressWarnings("deprecation") // Hopbound lists the keys too.
    public <C> Context extract(Context context, @Nullable C carrier, TextMapGetter<C> getter) {
        Context extracted = context;
        List<String> carried = new ArrayList<>();
        for (String key : getter.keys(requireNonNull(carrier))) {
            switch (key) {
                case "traceparent" -> extracted = extracted.with(spanOf(requireNonNull(getter.get(carrier, key))));
                case "baggage", "tracestate", "uber-trace-id", "uberctx-us", "uberctx-us_app", "rpcId", "reqId" -> {
                    String value = requireNonNull(getter.get(carrier, key));
                    carried.add(key);
                    carried.add(value);
                    extracted = key.equals("baggage") ? extracted.with(baggageOf(value)) : extracted;
                }
                default -> {}
            }
        }
        return extracted.with(KEYS_AND_VALUES, carried);
    }

    @Override
    public <C> void inject(Context context, @Nullable C carrier, TextMapSetter<C> setter) {
        SpanContext span = Span.fromContext(context).getSpanContext();
        setter.set(carrier, "traceparent", "00-" + span.getTraceId() + '-' + span.getSpanId() + "-01");
        List<String> carried = requireNonNull(context.get(KEYS_AND_VALUES));
        for (int i = 0; i < carried.size(); i += 2) {
            String key = carried.get(i);
            boolean changes = key.equals("tracestate") || key.equals("uber-trace-id") || key.equals("rpcId");
            setter.set(carrier, key, changes ? carried.get(i + 1).substring(1) : carried.get(i + 1));
        }
    }

    static Span spanOf(String traceParent) {
        return Span.wrap(SpanContext.createFromRemoteParent(
                traceParent.substring(3, 35),
                traceParent.substring(36, 52),
                TraceFlags.getSampled(),
                TraceState.getDefault()));
    }

    private static Baggage baggageOf(String header) {
        BaggageBuilder baggage = Baggage.builder();
        for (int start = 0, end; start < header.length(); start = end + 1) {
            int equals = header.indexOf('=', start);
            int comma = header.indexOf(',', equals);
            end = comma < 0 ? header.length() : comma;
            baggage.put(header.substring(start, equals), header.substring(equals + 1, end));
        }
        return baggage.build();
    }
}
