package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.internal.ChainAttributes;
import dev.hopbound.internal.Contexts;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts and ends producer and consumer spans, with little attribute work for those that are not sampled. */
final class MessagingSpans {
    static final String STARTING = "Starting a span";
    private static final Sink<SpanBuilder> ON_BUILDER = SpanBuilder::setAttribute;
    private static final Sink<Span> ON_SPAN = Span::setAttribute;

    private final Tracer tracer;

    MessagingSpans(Tracer tracer) {
        this.tracer = tracer;
    }

    static void end(Span span, Outcome outcome) {
        try {
            if (outcome != Outcome.SUCCESS && span.isRecording()) {
                span.setAllAttributes(outcome.attributes).setStatus(StatusCode.ERROR);
                if (outcome.cause != null) {
                    span.recordException(outcome.cause);
                }
            }
        } finally {
            span.end();
        }
    }

    /** @param properties those of the message, or none for a list */
    Span start(SpanKind kind, Operation operation, Map<String, String> properties, Context parent) {
        SpanBuilder builder = tracer.spanBuilder(operation.destination.spanName)
                .setSpanKind(kind)
                .setParent(parent);
        SpanContext parentIds = Span.fromContext(parent).getSpanContext();
        // The sampler decides for a root, so it sees the destination. Under an unsampled parent that would be waste.
        boolean forSampler = parentIds.isSampled()
                || !parentIds.isValid()
                || (parentIds.isRemote() && Contexts.lineageOf(parentIds, parent).undecided);
        if (forSampler) {
            describeDestination(builder, ON_BUILDER, operation);
        }
        // A started span takes a lock for each attribute, so one that will all but surely record gets them beforehand.
        if (parentIds.isSampled()) {
            describeMessage(builder, ON_BUILDER, kind, operation, properties);
        }
        Span span = builder.startSpan();
        try {
            SpanContext ids = span.getSpanContext();
            if ((ids.isSampled() && !ids.isRemote()) || span.isRecording()) {
                if (!forSampler) {
                    describeDestination(span, ON_SPAN, operation);
                }
                if (!parentIds.isSampled()) {
                    describeMessage(span, ON_SPAN, kind, operation, properties);
                }
                ChainAttributes.describeOnce(span, parent);
            }
        } catch (Throwable e) {
            // The caller gets the failure, and so no span to end.
            span.end();
            throw e;
        }
        return span;
    }

    private static <T> void describeDestination(T target, Sink<T> sink, Operation operation) {
        Destination destination = operation.destination;
        sink.set(target, Semconv.SYSTEM, Semconv.ROCKETMQ);
        sink.set(target, Semconv.OPERATION_NAME, destination.operation);
        sink.set(target, Semconv.OPERATION_TYPE, destination.operation);
        sink.set(target, Semconv.DESTINATION, destination.topic);
        setIfPresent(target, sink, Semconv.CONSUMER_GROUP, destination.consumerGroup);
        setIfPresent(target, sink, Semconv.NAMESPACE, operation.namespace);
    }

    private static <T> void describeMessage(
            T target, Sink<T> sink, SpanKind kind, Operation operation, Map<String, String> properties) {
        setIfPresent(target, sink, Semconv.SERVER_ADDRESS, operation.brokerHost());
        setIfPositive(target, sink, Semconv.SERVER_PORT, operation.brokerPort());
        setIfPresent(target, sink, Semconv.MESSAGE_ID, properties.get("UNIQ_KEY"));
        setIfPresent(target, sink, Semconv.TAG, properties.get("TAGS"));
        String keys = properties.get("KEYS");
        if (keys != null && !keys.isEmpty()) {
            sink.set(target, Semconv.KEYS, Arrays.asList(keys.split(" ")));
        }
        long level = numberOf(properties.get("DELAY"));
        long deliveryTime = level > 0 ? 0 : deliveryTimeOf(kind, properties);
        String group = properties.get("__SHARDINGKEY");
        setIfPositive(target, sink, Semconv.DELAY_LEVEL, level);
        setIfPositive(target, sink, Semconv.DELIVERY_TIMESTAMP, deliveryTime);
        setIfPresent(target, sink, Semconv.MESSAGE_GROUP, group);
        if (Boolean.parseBoolean(properties.get("TRAN_MSG"))) {
            sink.set(target, Semconv.MESSAGE_TYPE, "transaction");
        } else if (level > 0 || deliveryTime > 0 || group != null) {
            sink.set(target, Semconv.MESSAGE_TYPE, level > 0 || deliveryTime > 0 ? "delay" : "fifo");
        } else if (kind == SpanKind.PRODUCER || !properties.isEmpty()) {
            sink.set(target, Semconv.MESSAGE_TYPE, "normal");
        }
    }

    /** Follows the broker: a due time from an earlier wait voids every request, and seconds outrank milliseconds. */
    private static long deliveryTimeOf(SpanKind kind, Map<String, String> properties) {
        long due = numberOf(properties.get("TIMER_OUT_MS"));
        if (kind == SpanKind.PRODUCER && due > 0) {
            return 0;
        }
        long seconds = numberOf(properties.get("TIMER_DELAY_SEC"));
        long delay = seconds > 0 ? seconds * 1_000 : numberOf(properties.get("TIMER_DELAY_MS"));
        if (delay > 0) {
            return kind == SpanKind.PRODUCER ? System.currentTimeMillis() + delay : due;
        }
        return numberOf(properties.get("TIMER_DELIVER_MS"));
    }

    private static long numberOf(@Nullable String text) {
        try {
            return text == null ? 0 : Long.parseLong(text);
        } catch (NumberFormatException notTheBrokers) {
            return 0;
        }
    }

    private static <T> void setIfPresent(T target, Sink<T> sink, AttributeKey<String> key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            sink.set(target, key, value);
        }
    }

    private static <T> void setIfPositive(T target, Sink<T> sink, AttributeKey<Long> key, long value) {
        if (value > 0) {
            sink.set(target, key, value);
        }
    }

    private interface Sink<T> {
        <V> void set(T target, AttributeKey<V> key, V value);
    }
}
