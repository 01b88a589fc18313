package dev.hopbound.conformance;

import dev.hopbound.HeaderCarrier;
import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.Collections;
import java.util.Map;
import java.util.function.Function;

/** Messaging instrumentation on an editor: extract, a consumer span, a producer span, inject. */
final class EditorService<M> implements Service {
    private final Tracer tracer;
    private final HeaderEditor<M> editor;
    private final Wire<M> wire;
    private final Function<Map<String, String>, M> toMessage;
    private final Function<M, Map<String, String>> toProperties;

    EditorService(
            OpenTelemetry openTelemetry,
            HeaderCarrier<M> carrier,
            Wire<M> wire,
            Function<Map<String, String>, M> toMessage,
            Function<M, Map<String, String>> toProperties) {
        this.tracer = openTelemetry.getTracer("dev.hopbound.conformance");
        this.editor = HopboundPropagator.from(openTelemetry.getPropagators().getTextMapPropagator())
                .editor(carrier, SizeLimits.none());
        this.wire = wire;
        this.toMessage = toMessage;
        this.toProperties = toProperties;
    }

    @Override
    public Map<String, String> consumeAndResend(
            Map<String, String> received, boolean copyEverything, Runnable listener) {
        M outgoing = copyEverything ? wire.deliver(toMessage.apply(received)) : toMessage.apply(Collections.emptyMap());
        inSpan(SpanKind.CONSUMER, editor.extract(wire.deliver(toMessage.apply(received))), () -> {
            listener.run();
            Context parent = editor.parentOf(Context.current(), editor.extract(outgoing));
            inSpan(SpanKind.PRODUCER, parent, () -> editor.inject(Context.current(), outgoing));
        });
        return toProperties.apply(wire.deliver(outgoing));
    }

    /** A fault in the SDK costs the span alone. */
    private void inSpan(SpanKind kind, Context parent, Runnable work) {
        Span span;
        try {
            span = tracer.spanBuilder(kind.name())
                    .setSpanKind(kind)
                    .setParent(parent)
                    .startSpan();
        } catch (Throwable fault) {
            Fault.rethrowUnlessOnPurpose(fault);
            runIn(parent, work);
            return;
        }
        runIn(parent.with(span), work);
        try {
            span.end();
        } catch (Throwable fault) {
            Fault.rethrowUnlessOnPurpose(fault);
        }
    }

    private static void runIn(Context context, Runnable work) {
        try (Scope scope = context.makeCurrent()) {
            work.run();
        }
    }
}
