package dev.hopbound.internal;

import dev.hopbound.internal.baggage.ReceivedBaggage;
import dev.hopbound.internal.dialect.DialectFields;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.dialect.PassThroughField;
import dev.hopbound.internal.dialect.PathField;
import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.trace.Lineage;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ImplicitContextKeyed;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What came with a chain and has no place in a span context. It rides in the {@link Context} until injection. */
public final class ReceivedState implements ImplicitContextKeyed {
    private static final int MAX_HOP_DIGITS = 8;
    private static final ContextKey<ReceivedState> KEY = ContextKey.named("hopbound-received");
    private static final ReceivedState NOTHING =
            new ReceivedState(null, null, null, false, false, DialectFields.NONE, ReceivedBaggage.NONE, null);

    /** The trace that {@link #lineage} belongs to, or null for whichever trace starts next. */
    private final @Nullable String traceId;

    final @Nullable Lineage lineage;

    /** The span that sent the carrier. */
    final @Nullable SpanContext sender;

    /** Whether the sender is in another trace than the next span, which therefore links to it. */
    private final boolean linked;

    final boolean jaeger;
    final DialectFields dialects;
    final ReceivedBaggage baggage;

    /** The id that the next hop replaces, if it is more than a bare anchor. */
    public final @Nullable PathField replaced;

    ReceivedState(
            @Nullable String traceId,
            @Nullable Lineage lineage,
            @Nullable SpanContext sender,
            boolean linked,
            boolean jaeger,
            DialectFields dialects,
            ReceivedBaggage baggage,
            @Nullable PathField replaced) {
        this.traceId = traceId;
        this.lineage = lineage;
        this.sender = sender;
        this.linked = linked;
        this.jaeger = jaeger;
        this.dialects = dialects;
        this.baggage = baggage;
        this.replaced = replaced;
    }

    public static @Nullable ReceivedState from(Context context) {
        return context.get(KEY);
    }

    /** Returns the context's state, or one that says that nothing came. */
    public static ReceivedState orNothing(Context context) {
        ReceivedState state = from(context);
        return state != null ? state : NOTHING;
    }

    @Override
    public Context storeInContext(Context context) {
        return context.with(KEY, this);
    }

    /** A context can hold the state that says that nothing came, as when it was copied for another thread. */
    public boolean isNothing() {
        return this == NOTHING;
    }

    /** Returns the last span of the trace that reached the depth cap, if one did. */
    public @Nullable SpanContext predecessor() {
        return linked ? sender : null;
    }

    /** Returns the path that the next hop replaces. */
    public @Nullable CallPath replacedPath() {
        return replaced == null ? null : replaced.path;
    }

    /** Returns the hops that the chain had made when it was last dead-lettered, or 0. */
    public int parkedAt() {
        String hops = mark(FieldTable.PARKED_AT);
        return hops == null || hops.length() > MAX_HOP_DIGITS
                ? 0
                : Math.max(0, Ascii.parseDecimal(hops, 0, hops.length()));
    }

    /** Returns the value of one of Hopbound's own marks, or null. */
    public @Nullable String mark(String name) {
        for (PassThroughField entry : dialects.passedThrough) {
            if (entry.field.name.equals(name)) {
                return entry.value;
            }
        }
        return null;
    }

    /** Returns this with another value of a mark. */
    public ReceivedState withMark(Field mark, String value) {
        return new ReceivedState(
                traceId,
                lineage,
                sender,
                linked,
                jaeger,
                dialects.with(DialectFields.NONE.read(mark, mark.name, value), true),
                baggage,
                replaced);
    }

    public @Nullable String legacyTraceId() {
        return dialects.traceId();
    }

    @Nullable
    Lineage lineageFor(SpanContext span) {
        return traceId == null || traceId.equals(span.getTraceId()) ? lineage : null;
    }

    /** Returns whether a message that names this span as its sender is a copy of the one that this state came with. */
    boolean wasSentBy(String spanId) {
        CallPath path = replacedPath();
        // A path with no sender is folded into its digest.
        return sender != null
                ? sender.getSpanId().equals(spanId)
                : path != null && path.digest().equals(spanId);
    }

    /** Returns this with the pass-through fields and formats of a context that came with no trace. */
    ReceivedState alsoCarrying(ReceivedState other) {
        return new ReceivedState(
                traceId,
                lineage,
                sender,
                linked,
                jaeger || other.jaeger,
                dialects.with(other.dialects, false),
                baggage.entries.isEmpty() ? other.baggage : baggage,
                replaced);
    }

    /** Returns whether the message's path is the one that this state came with, and an old tracer has extended it. */
    boolean isExtendedBy(ReceivedState message, SpanContext span) {
        CallPath received = dialects.deepest();
        CallPath extended = message.dialects.deepest();
        if (received == null
                || extended == null
                || extended.isBareAnchor()
                || lineage == null
                || extended.hops() <= lineage.hops) {
            return false;
        }
        Anchor anchor = extended.anchor;
        if (anchor == null) {
            return received.anchor == null
                    && received.root.equals(extended.root)
                    && Objects.equals(dialects.traceId(), message.dialects.traceId());
        }
        // The old tracer has read the anchor that came, or one that this service has made of its message or its span.
        return anchor.hops <= lineage.hops
                && (wasSentBy(anchor.spanId())
                        || span.getSpanId().equals(anchor.spanId())
                        || (received.anchor != null && received.anchor.spanId().equals(anchor.spanId())));
    }

    /**
     * Returns this as the application passes it to {@code span}, with what a message that it sends already holds.
     *
     * @param counted whether the message's count has the hop in it that is about to be made
     */
    ReceivedState adopting(ReceivedState message, @Nullable Lineage sent, SpanContext span, boolean counted) {
        Lineage messageLineage = sent != null && counted ? sent.withCounts(sent.hops - 1, sent.depth) : sent;
        Lineage adopted = lineageFor(span);
        if (messageLineage != null && adopted == null) {
            adopted = messageLineage.withCounts(messageLineage.hops, 0);
        } else if (messageLineage != null && adopted != null && messageLineage.hops > adopted.hops) {
            // Work that is in a chain stays in it, whichever chain the message would name.
            adopted = adopted.withCounts(messageLineage.hops, adopted.depth);
        }
        return new ReceivedState(
                span.isValid() ? span.getTraceId() : null,
                adopted,
                span.isValid() ? null : sender,
                !span.isValid() && linked,
                jaeger || message.jaeger,
                dialects.with(message.dialects, counted),
                baggage.entries.isEmpty() ? message.baggage : baggage,
                message.replaced);
    }
}
