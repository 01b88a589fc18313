package dev.hopbound.rocketmq;

import dev.hopbound.internal.ChainAttributes;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts and ends producer and consumer spans. Attributes are set only on a span that records. */
final class MessagingSpans {
    private final Tracer tracer;

    MessagingSpans(Tracer tracer) {
        this.tracer = tracer;
    }

    Span start(SpanKind kind, Series series, String topic, @Nullable String namespace, Context parent) {
        Span span = tracer.spanBuilder(series.spanName(topic))
                .setSpanKind(kind)
                .setParent(parent)
                .startSpan();
        if (span.isRecording()) {
            span.setAttribute(Semconv.SYSTEM, Semconv.ROCKETMQ);
            span.setAttribute(Semconv.OPERATION_NAME, series.operation);
            span.setAttribute(Semconv.OPERATION_TYPE, series.operation);
            span.setAttribute(Semconv.DESTINATION, topic);
            setIfPresent(span, Semconv.NAMESPACE, namespace);
            ChainAttributes.describe(span, parent);
        }
        return span;
    }

    static void describeMessage(Span span, Map<String, String> properties) {
        setIfPresent(span, Semconv.MESSAGE_ID, properties.get("UNIQ_KEY"));
        setIfPresent(span, Semconv.TAG, properties.get("TAGS"));
        String keys = properties.get("KEYS");
        if (keys != null && !keys.isEmpty()) {
            span.setAttribute(
                    Semconv.KEYS,
                    keys.indexOf(' ') < 0 ? Collections.singletonList(keys) : Arrays.asList(keys.split(" ")));
        }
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

    static void setIfPresent(Span span, AttributeKey<String> key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            span.setAttribute(key, value);
        }
    }
}
