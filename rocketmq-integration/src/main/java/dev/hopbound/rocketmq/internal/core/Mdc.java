package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.Chain;
import dev.hopbound.internal.Contexts;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** SLF4J's entries around a listener. The only class that needs SLF4J, and loaded only if they are switched on. */
final class Mdc {
    private static final String[] KEYS = {"trace_id", "chain_id", "rpcId"};

    private final @Nullable String[] previous = new String[KEYS.length];

    Mdc(Context context) {
        SpanContext span = Span.fromContext(context).getSpanContext();
        @Nullable
        String[] values = {
            span.isValid() ? span.getTraceId() : null,
            span.isValid() ? Chain.fromContext(context).getId() : null,
            Contexts.anchorOf(context)
        };
        for (int i = 0; i < KEYS.length; i++) {
            previous[i] = MDC.get(KEYS[i]);
            set(KEYS[i], values[i]);
        }
    }

    void restore() {
        for (int i = 0; i < KEYS.length; i++) {
            set(KEYS[i], previous[i]);
        }
    }

    private static void set(String key, @Nullable String value) {
        if (value == null) {
            MDC.remove(key);
        } else {
            MDC.put(key, value);
        }
    }
}
