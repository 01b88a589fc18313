package dev.hopbound.rocketmq;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.Incoming;
import dev.hopbound.internal.Lineage;
import dev.hopbound.internal.Path;
import dev.hopbound.rocketmq.internal.PropertyEditor;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapPropagator;

/** What the hooks of one {@link RocketMqTracing} have in common. */
final class Shared {
    private static final String SCOPE = "dev.hopbound.rocketmq";

    final PropertyEditor editor;
    final Modes modes;
    final boolean boundOnly;
    final MessagingSpans spans;
    final Metrics metrics;
    final Warnings warnings;

    Shared(OpenTelemetry openTelemetry, TextMapPropagator propagator, Modes modes, boolean boundOnly, Ticker clock) {
        this.editor = PropertyEditor.of(propagator);
        this.modes = modes;
        this.boundOnly = boundOnly;
        this.spans = new MessagingSpans(openTelemetry.getTracer(SCOPE));
        this.metrics = new Metrics(openTelemetry.getMeter(SCOPE));
        this.warnings = new Warnings(editor, clock);
    }

    /** Counts and logs what is happening to a message's path and trace. */
    void reportEdit(Series series, Context extracted, Context traced) {
        Incoming incoming = Incoming.from(extracted);
        Path path = incoming == null ? null : incoming.replacedPath();
        if (incoming != null && path != null) {
            series.compacted();
            if (path.anchor == null) {
                // With no span of Hopbound's own, the anchor names the sender's.
                SpanContext sender = Contexts.senderOf(extracted);
                SpanContext own = Span.fromContext(traced).getSpanContext();
                SpanContext span = own.isValid() && !own.isRemote() ? own : sender;
                String chainId =
                        Lineage.of(sender.isValid() ? sender : span, extracted).chainId();
                warnings.folded(series.topic, incoming.replacedKey(), path, span, chainId);
            }
        }
    }

    static boolean rollsOver(Context parent) {
        Incoming incoming = Incoming.from(parent);
        return incoming != null && incoming.predecessor() != null;
    }
}
