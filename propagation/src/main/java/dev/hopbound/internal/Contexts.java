package dev.hopbound.internal;

import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.trace.Lineage;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and combines extracted contexts. */
public final class Contexts {
    private Contexts() {}

    /** Returns the lineage of a span that runs under, or was started from, this context. */
    public static Lineage lineageOf(SpanContext span, Context context) {
        Lineage own = LineageState.lineageOf(span.getTraceState());
        Lineage inherited = ReceivedState.orNothing(context).lineageFor(span);
        if (own == null) {
            return inherited == null
                    ? Lineage.unsent(span.getTraceId(), 0, false)
                    : inherited.orChainOf(span.getTraceId());
        }
        return inherited == null || own.hops >= inherited.hops ? own : own.withCounts(inherited.hops, own.depth);
    }

    /** Returns the lineage that goes out with a span. A local span means that a sampler has decided. */
    static Lineage lineageSentBy(SpanContext span, Context context, int hop) {
        Lineage before = lineageOf(span, context);
        return before.with(
                (long) before.hops + hop,
                (long) before.depth + hop,
                span.getSpanId(),
                before.undecided && span.isRemote());
    }

    /** Returns the span that sent the carrier that this context was extracted from, also across a rollover. */
    public static SpanContext senderOf(Context extracted) {
        SpanContext sender = ReceivedState.orNothing(extracted).sender;
        return sender != null ? sender : Span.fromContext(extracted).getSpanContext();
    }

    /** Returns an extracted context with its sender as the span, as if there were no depth cap. */
    public static Context asSent(Context extracted) {
        return extracted.with(Span.wrap(senderOf(extracted)));
    }

    /** Returns the context, or if it has no span, {@link #asSent}. Without an SDK no span starts at the depth cap. */
    public static Context orAsSent(Context context) {
        return Span.fromContext(context).getSpanContext().isValid() ? context : asSent(context);
    }

    /** Returns the context with only the ids of its span, for keeping it after the span has ended. */
    public static Context withSpanIdsOnly(Context context) {
        return context.with(Span.wrap(Span.fromContext(context).getSpanContext()));
    }

    /**
     * Returns the context with its span's lineage in the trace state. A tracer that cannot see this copy of Hopbound, such
     * as the Java agent's, then passes the chain on.
     */
    public static Context withLineageInState(Context context) {
        SpanContext span = Span.fromContext(context).getSpanContext();
        if (!span.isValid() || span.isRemote()) {
            return context;
        }
        LineageState state =
                new LineageState(lineageSentBy(span, context, 0), LineageState.foreignOf(span.getTraceState()));
        return context.with(
                Span.wrap(SpanContext.create(span.getTraceId(), span.getSpanId(), span.getTraceFlags(), state)));
    }

    /** Returns the id by which a legacy log would know this context's span, if the chain has a hierarchical id. */
    public static @Nullable String anchorOf(Context context) {
        CallPath path = ReceivedState.orNothing(context).dialects.deepest();
        SpanContext span = Span.fromContext(context).getSpanContext();
        return path == null || !span.isValid()
                ? null
                : path.spell(Anchor.of(span.getSpanId(), span.isSampled(), lineageSentBy(span, context, 0))
                        .format(path.root));
    }

    /**
     * Returns the context to send a message under: the current span if there is one, else the message's own context,
     * with the baggage, formats and hop count of both.
     *
     * @param mayBeRetry whether the message may hold what an earlier attempt at this very send wrote
     */
    public static Context parentOf(Context current, Context fromMessage, boolean mayBeRetry) {
        if (fromMessage == Context.root()) {
            return current;
        }
        SpanContext span = Span.fromContext(current).getSpanContext();
        SpanContext sender = senderOf(fromMessage);
        ReceivedState own = ReceivedState.orNothing(current);
        ReceivedState message = ReceivedState.orNothing(fromMessage);
        boolean copyOfConsumed = own.wasSentBy(sender.getSpanId());
        Context parent = withBaggage(
                current, Baggage.fromContext(fromMessage), copyOfConsumed ? own.baggage.entries : Baggage.empty());
        if (!span.isValid() && own.lineage == null) {
            return parent.with(Span.fromContext(fromMessage))
                    .with(message.alsoCarrying(own))
                    .with(Adoption.NOTHING_TO_RECORD);
        }
        Lineage sent = sender.isValid() ? lineageOf(sender, fromMessage) : message.lineage;
        boolean counted = own.isExtendedBy(message, span)
                || (mayBeRetry
                        && sent != null
                        && isNextHop(sent, span.isValid() ? lineageOf(span, current) : own.lineage));
        // The consumer span has recorded the sender and the path of the message that it received.
        return parent.with(own.adopting(message, sent, span, counted))
                .with(copyOfConsumed || !span.isValid() ? Adoption.NOTHING_TO_RECORD : new Adoption(span, fromMessage));
    }

    private static boolean isNextHop(Lineage sent, @Nullable Lineage current) {
        return current != null && sent.hops == current.hops + 1 && current.isInChainOf(sent);
    }

    /**
     * Adds the message's entries that the current context lacks.
     *
     * @param received what the consumed message held, if this one is a copy of it. What the application has changed on
     *     either side stays changed, so that an entry which it removed from the context does not come back
     */
    private static Context withBaggage(Context current, Baggage message, Baggage received) {
        if (message.isEmpty() || message.equals(received)) {
            return current;
        }
        Baggage own = Baggage.fromContext(current);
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
