package dev.hopbound.rocketmq;

import dev.hopbound.internal.ChainAttributes;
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

/** Starts and ends producer and consumer spans, with no attribute work for those that are not sampled. */
final class MessagingSpans {
    private static final Sink<SpanBuilder> ON_BUILDER = SpanBuilder::setAttribute;
    private static final Sink<Span> ON_SPAN = Span::setAttribute;

    private final Tracer tracer;

    MessagingSpans(Tracer tracer) {
        this.tracer = tracer;
    }

    /** @param properties those of the message, or none for a list */
    Span start(
            SpanKind kind, Series series, @Nullable String namespace, Map<String, String> properties, Context parent) {
        SpanBuilder builder =
                tracer.spanBuilder(series.spanName).setSpanKind(kind).setParent(parent);
        // A started span takes a lock for each attribute, so one that will all but surely record gets them beforehand.
        boolean early = Span.fromContext(parent).getSpanContext().isSampled();
        if (early) {
            describe(builder, ON_BUILDER, series, namespace, properties);
        }
        Span span = builder.startSpan();
        if (isRecording(span)) {
            if (!early) {
                describe(span, ON_SPAN, series, namespace, properties);
            }
            ChainAttributes.describe(span, parent);
        }
        return span;
    }

    /** Spares a sampled span of our own the lock that asking it would take. */
    static boolean isRecording(Span span) {
        SpanContext ids = span.getSpanContext();
        return (ids.isSampled() && !ids.isRemote()) || span.isRecording();
    }

    static void end(Span span, @Nullable String errorType, @Nullable Throwable cause) {
        if (errorType != null && span.isRecording()) {
            span.setAttribute(Semconv.ERROR_TYPE, errorType);
            span.setStatus(StatusCode.ERROR);
            if (cause != null) {
                span.recordException(cause);
            }
        }
        span.end();
    }

    private static <T> void describe(
            T target, Sink<T> sink, Series series, @Nullable String namespace, Map<String, String> properties) {
        sink.set(target, Semconv.SYSTEM, Semconv.ROCKETMQ);
        sink.set(target, Semconv.OPERATION_NAME, series.operation);
        sink.set(target, Semconv.OPERATION_TYPE, series.operation);
        sink.set(target, Semconv.DESTINATION, series.topic);
        setIfPresent(target, sink, Semconv.CONSUMER_GROUP, series.consumerGroup);
        setIfPresent(target, sink, Semconv.NAMESPACE, namespace);
        setIfPresent(target, sink, Semconv.MESSAGE_ID, properties.get("UNIQ_KEY"));
        setIfPresent(target, sink, Semconv.TAG, properties.get("TAGS"));
        String keys = properties.get("KEYS");
        if (keys != null && !keys.isEmpty()) {
            sink.set(target, Semconv.KEYS, Arrays.asList(keys.split(" ")));
        }
    }

    private static <T> void setIfPresent(T target, Sink<T> sink, AttributeKey<String> key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            sink.set(target, key, value);
        }
    }

    private interface Sink<T> {
        <V> void set(T target, AttributeKey<V> key, V value);
    }
}
