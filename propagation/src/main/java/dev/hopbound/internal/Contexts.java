package dev.hopbound.internal;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and combines extracted contexts. */
public final class Contexts {
    private static final Incoming NOTHING_INCOMING =
            new Incoming(null, null, null, false, false, Legacy.NONE, ReceivedBaggage.NONE, null);

    private Contexts() {}

    /** Returns the span that sent the carrier that this context was extracted from, also across a rollover. */
    public static SpanContext senderOf(Context extracted) {
        Incoming incoming = Incoming.from(extracted);
        return incoming != null && incoming.sender != null
                ? incoming.sender
                : Span.fromContext(extracted).getSpanContext();
    }

    /**
     * Returns the context to send a message under: the current span if there is one, else the message's own context,
     * with the baggage, formats and hop count of both.
     */
    public static Context parentOf(Context current, Context fromMessage) {
        if (fromMessage == Context.root()) {
            return current;
        }
        Context parent = withBaggageOf(current, fromMessage);
        SpanContext span = Span.fromContext(current).getSpanContext();
        Incoming own = Incoming.from(current);
        Incoming message = Incoming.from(fromMessage);
        if (!span.isValid() && (own == null || own.lineage == null)) {
            parent = parent.with(Span.fromContext(fromMessage));
            return message != null ? parent.with(message) : parent;
        }
        SpanContext sender = senderOf(fromMessage);
        Lineage lineage = message == null ? null : message.lineage;
        if (sender.isValid()) {
            lineage = Lineage.of(sender, fromMessage);
        }
        return parent.with((own != null ? own : NOTHING_INCOMING).adopting(message, lineage, span));
    }

    /** Returns the id by which a legacy log would know this context's span, if the chain has a hierarchical id. */
    public static @Nullable String anchorOf(Context context) {
        Incoming incoming = Incoming.from(context);
        LegacyId id = incoming == null ? null : incoming.legacy.deepest();
        SpanContext span = Span.fromContext(context).getSpanContext();
        return id == null || id.path == null || !span.isValid()
                ? null
                : Injection.anchorOf(span, Lineage.of(span, context).sentBy(span, 0))
                        .format(id.path.root);
    }

    /** Returns whether the message still names the sender of the one that the current context came from. */
    static boolean isCopyOfConsumed(Context current, Context fromMessage) {
        Incoming consumed = Incoming.from(current);
        return consumed != null
                && consumed.sender != null
                && consumed.sender.getSpanId().equals(senderOf(fromMessage).getSpanId());
    }

    /**
     * Adds the message's entries that the current context lacks. On a copy of the consumed message, what the application has
     * changed on either side stays changed, so that an entry it removed from the context does not come back.
     */
    private static Context withBaggageOf(Context current, Context fromMessage) {
        Baggage own = Baggage.fromContext(current);
        Baggage message = Baggage.fromContext(fromMessage);
        Incoming consumed = isCopyOfConsumed(current, fromMessage) ? Incoming.from(current) : null;
        Baggage received = consumed == null ? Baggage.empty() : consumed.baggage.baggage;
        if (message.isEmpty() || message.equals(received)) {
            return current;
        }
        if (own.isEmpty() && received.isEmpty()) {
            return current.with(message);
        }
        BaggageBuilder both = own.toBuilder();
        message.forEach((key, entry) -> {
            if (Objects.equals(own.getEntryValue(key), received.getEntryValue(key))) {
                both.put(key, entry.getValue(), entry.getMetadata());
            }
        });
        return current.with(both.build());
    }
}
