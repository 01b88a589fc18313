package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldKind;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.trace.TraceParent;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ImplicitContextKeyed;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Marks the context of one delivered message, and knows what came with it. That keeps its chain and its baggage off
 * other messages which are handled while it is current, as in a reactive pipeline.
 */
public final class Delivered implements ImplicitContextKeyed {
    private static final ContextKey<Delivered> KEY = ContextKey.named("hopbound-delivered");
    private static final Delivered NOTHING =
            new Delivered(SpanContext.getInvalid(), SpanContext.getInvalid(), Baggage.empty(), null, null, null);

    /**
     * The tracing values of deliveries that have no {@code traceparent}, by identity. A copy shares those strings, and
     * nothing else tells it from a new message that a legacy tracer's hook has just written on.
     */
    private static final Map<String, Object> LEGACY_VALUES = WeakKeys.map();

    private final SpanContext sender;
    private final SpanContext consumer;
    private final Baggage baggage;

    /** Its {@code traceparent}, or else what {@link #LEGACY_VALUES} has for its values. */
    private final @Nullable Object identity;

    private final @Nullable String messageId;
    private final @Nullable String fetchMark;

    private Delivered(
            SpanContext sender,
            SpanContext consumer,
            Baggage baggage,
            @Nullable Object identity,
            @Nullable String messageId,
            @Nullable String fetchMark) {
        this.messageId = messageId;
        this.fetchMark = fetchMark;
        this.sender = sender;
        this.consumer = consumer;
        this.baggage = baggage;
        this.identity = identity;
    }

    /** Returns {@code traced}, which is {@code extracted} with any consumer span, marked as this message's. */
    public static Context mark(Context traced, Context extracted, Map<String, String> properties, FieldTable fields) {
        Object identity = properties.get(TraceParent.KEY);
        if (identity == null && extracted != Context.root()) {
            Object token = new Object();
            properties.forEach((key, value) -> {
                if (value != null && isRead(fields.find(key))) {
                    LEGACY_VALUES.put(value, token);
                }
            });
            identity = token;
        }
        return traced.with(new Delivered(
                Contexts.senderOf(extracted),
                Span.fromContext(traced).getSpanContext(),
                Baggage.fromContext(extracted),
                identity,
                properties.get("UNIQ_KEY"),
                Bookkeeping.fetchMarkOf(properties)));
    }

    /** Notes that a string has taken the place of a marked message's tracing value. */
    public static void standsFor(String replacement, String value) {
        Object token = LEGACY_VALUES.get(value);
        if (token != null) {
            LEGACY_VALUES.put(replacement, token);
        }
    }

    /** Returns {@link #copyTo} for a context that holds nothing but tracing, which saves the copy on an idle thread. */
    public static Context addTo(Context current, Context traced) {
        return current == Context.root() ? traced : copyTo(current, traced);
    }

    /**
     * Returns {@code current} with the span, the chain and the baggage of {@code traced}. Its other keys stay, and so does
     * its baggage, unless that came with a delivery.
     */
    public static Context copyTo(Context current, Context traced) {
        Baggage baggage = Baggage.fromContext(traced);
        Baggage own = without(Baggage.fromContext(current), in(current).baggage);
        Delivered delivered = in(traced);
        if (!own.isEmpty()) {
            baggage = overlay(own, baggage);
            delivered = delivered.besides(own);
        }
        return current.with(Span.fromContext(traced))
                .with(baggage)
                .with(ReceivedState.orNothing(traced))
                .with(LargeValues.in(traced))
                .with(Counting.in(traced))
                .with(delivered);
    }

    /** Returns the caller's context, less its delivery if the message that it sends is a copy of another. */
    public static Context withoutOtherDelivery(Context caller, Context extracted, Map<String, String> properties) {
        Delivered current = in(caller);
        return current != NOTHING
                        && current.isOtherThan(Span.fromContext(caller).getSpanContext(), extracted, properties)
                ? copyTo(caller, Context.root())
                : caller;
    }

    /** Returns the entries of both. Where they share a key, the upper one's stays. */
    public static Baggage overlay(Baggage lower, Baggage upper) {
        BaggageBuilder both = lower.toBuilder();
        upper.forEach((key, entry) -> both.put(key, entry.getValue(), entry.getMetadata()));
        return both.build();
    }

    @Override
    public Context storeInContext(Context context) {
        return context.with(KEY, this);
    }

    private static boolean isRead(@Nullable Field field) {
        return field != null && field.kind != FieldKind.OTHER;
    }

    private static Delivered in(Context context) {
        Delivered delivered = context.get(KEY);
        return delivered != null ? delivered : NOTHING;
    }

    @SuppressWarnings("ReferenceEquality") // Only a copy has the very string.
    private boolean isOtherThan(SpanContext span, Context extracted, Map<String, String> properties) {
        if (span.isValid() && consumer.isValid() && !span.getTraceId().equals(consumer.getTraceId())) {
            // The application has left this delivery's trace, and chosen the parent itself.
            return false;
        }
        SpanContext from = Contexts.senderOf(extracted);
        if (isSame(from, sender) || isSame(from, consumer) || isSame(from, span)) {
            return false;
        }
        String traceparent = properties.get(TraceParent.KEY);
        if (traceparent != null && from.isValid()) {
            return !traceparent.equals(identity);
        }
        String mark = Bookkeeping.fetchMarkOf(properties);
        if (mark != null) {
            return mark != fetchMark && !Objects.equals(properties.get("UNIQ_KEY"), messageId);
        }
        return extracted != Context.root()
                && properties.values().stream()
                        .map(value -> value == null ? null : LEGACY_VALUES.get(value))
                        .anyMatch(token -> token != null && !token.equals(identity));
    }

    private static boolean isSame(SpanContext a, SpanContext b) {
        return a.isValid()
                && a.getSpanId().equals(b.getSpanId())
                && a.getTraceId().equals(b.getTraceId());
    }

    /** An entry that the thread had already is the application's, though the message has it too. */
    private Delivered besides(Baggage own) {
        return baggage.isEmpty()
                ? this
                : new Delivered(sender, consumer, without(baggage, own), identity, messageId, fetchMark);
    }

    private static Baggage without(Baggage all, Baggage some) {
        if (some.isEmpty()) {
            return all;
        }
        BaggageBuilder rest = all.toBuilder();
        some.forEach((key, entry) -> {
            if (entry.getValue().equals(all.getEntryValue(key))) {
                rest.remove(key);
            }
        });
        return rest.build();
    }
}
