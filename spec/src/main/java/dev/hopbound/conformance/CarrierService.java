package dev.hopbound.conformance;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The usual messaging instrumentation: extract, a consumer span, a producer span, inject. */
final class CarrierService<C> implements Service {
    private final Tracer tracer;
    private final TextMapPropagator propagator;
    private final Supplier<C> carriers;
    private final Wire<C> wire;
    private final TextMapGetter<C> getter;
    private final TextMapSetter<C> setter;

    CarrierService(
            Tracer tracer,
            TextMapPropagator propagator,
            Supplier<C> carriers,
            Wire<C> wire,
            TextMapGetter<C> getter,
            TextMapSetter<C> setter) {
        this.tracer = tracer;
        this.propagator = propagator;
        this.carriers = carriers;
        this.wire = wire;
        this.getter = getter;
        this.setter = setter;
    }

    @Override
    public Map<String, String> consumeAndResend(
            Map<String, String> received, boolean copyEverything, Runnable listener) {
        Context extracted = propagator.extract(Context.root(), wire.deliver(carrierOf(received)), getter);
        Span consumer = start("process", SpanKind.CONSUMER, extracted);
        try (Scope scope = extracted.with(consumer).makeCurrent()) {
            listener.run();
            C outgoing = copyEverything ? wire.deliver(carrierOf(received)) : carriers.get();
            Span producer = start("send", SpanKind.PRODUCER, Context.current());
            propagator.inject(Context.current().with(producer), outgoing, setter);
            producer.end();
            return propertiesOf(wire.deliver(outgoing));
        } finally {
            consumer.end();
        }
    }

    private Span start(String name, SpanKind kind, Context parent) {
        return tracer.spanBuilder(name).setSpanKind(kind).setParent(parent).startSpan();
    }

    private C carrierOf(Map<String, String> properties) {
        C carrier = carriers.get();
        properties.forEach((key, value) -> setter.set(carrier, key, value));
        return carrier;
    }

    @SuppressWarnings("deprecation") // There is no other way to read a whole carrier.
    private Map<String, String> propertiesOf(C carrier) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (String key : getter.keys(carrier)) {
            String value = getter.get(carrier, key);
            properties.put(key, value == null ? "" : value);
        }
        return properties;
    }
}
