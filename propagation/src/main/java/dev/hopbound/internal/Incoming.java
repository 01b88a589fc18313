package dev.hopbound.internal;

import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ImplicitContextKeyed;
import org.jspecify.annotations.Nullable;

/** What came with a chain and has no place in a span context. It rides in the {@link Context} until injection. */
public final class Incoming implements ImplicitContextKeyed {
    private static final ContextKey<Incoming> KEY = ContextKey.named("hopbound-incoming");

    /** The trace that {@link #lineage} belongs to, or null for whichever trace starts next. */
    private final @Nullable String traceId;

    final @Nullable Lineage lineage;
    /** The span that sent the carrier. */
    final @Nullable SpanContext sender;
    /** Whether the sender is in another trace than the next span, which therefore links to it. */
    final boolean linked;

    final boolean jaeger;
    final Legacy legacy;
    final ReceivedBaggage baggage;
    /** The id that the next hop replaces, if it is more than a bare anchor. */
    final @Nullable LegacyId replaced;

    Incoming(
            @Nullable String traceId,
            @Nullable Lineage lineage,
            @Nullable SpanContext sender,
            boolean linked,
            boolean jaeger,
            Legacy legacy,
            ReceivedBaggage baggage,
            @Nullable LegacyId replaced) {
        this.traceId = traceId;
        this.lineage = lineage;
        this.sender = sender;
        this.linked = linked;
        this.jaeger = jaeger;
        this.legacy = legacy;
        this.baggage = baggage;
        this.replaced = replaced;
    }

    public static @Nullable Incoming from(Context context) {
        return context.get(KEY);
    }

    @Override
    public Context storeInContext(Context context) {
        return context.with(KEY, this);
    }

    /** Returns the last span of the trace that reached the depth cap, if one did. */
    public @Nullable SpanContext predecessor() {
        return linked ? sender : null;
    }

    /** Returns the path that the next hop replaces. */
    public @Nullable Path replacedPath() {
        return replaced == null ? null : replaced.path;
    }

    /** Returns the key that {@link #replacedPath} came under. */
    public String replacedKey() {
        return replaced == null ? "" : replaced.key;
    }

    @Nullable
    Lineage lineageFor(SpanContext span) {
        return traceId == null || traceId.equals(span.getTraceId()) ? lineage : null;
    }

    /** Returns this as the application passes it to {@code span}, with what a message that it sends already holds. */
    Incoming adopting(@Nullable Incoming message, @Nullable Lineage messageLineage, SpanContext span) {
        Lineage own = lineageFor(span);
        boolean further = messageLineage != null && (own == null || messageLineage.hops > own.hops);
        Lineage adopted = further && messageLineage != null ? messageLineage.withDepth(0) : own;
        return new Incoming(
                span.isValid() ? span.getTraceId() : null,
                adopted,
                span.isValid() ? null : sender,
                !span.isValid() && linked,
                jaeger || (message != null && message.jaeger),
                message == null ? legacy : legacy.with(message.legacy),
                baggage.baggage.isEmpty() && message != null ? message.baggage : baggage,
                message == null ? null : message.replaced);
    }
}
