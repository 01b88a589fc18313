package dev.hopbound.rocketmq.internal;

import dev.hopbound.Chain;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.log.Printable;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * A context's entries in SLF4J's MDC, for a while. The only class that needs SLF4J, and loaded only if they are wanted.
 *
 * <p>An entry that somebody else has put is neither replaced nor removed. Another tracer may put an equal value, so each
 * of Hopbound's is a string of its own, and is known by its identity.
 */
@SuppressWarnings("ReferenceEquality")
public final class Mdc {
    public static final String CHAIN_ID = "chainId";

    private static final String[] KEYS = {CHAIN_ID, "reqId", "rpcId", "chain_id", "trace_id"};
    private static final Layer EMPTY = new Layer(new String[KEYS.length], 0);

    /** Null between scopes, so that a pooled thread pins no class loader. */
    private static final ThreadLocal<@Nullable Layer> SHOWN = new ThreadLocal<>();

    private final Layer before = shown();
    private @Nullable Thread opener = Thread.currentThread();

    /**
     * Shows a context's entries on this thread, in place of any earlier context's.
     *
     * @param allKeys whether to add {@code chain_id} and {@code trace_id}
     */
    public Mdc(Context context, boolean allKeys) {
        @Nullable String[] values = valuesOf(context, allKeys);
        for (int i = 0; i < KEYS.length; i++) {
            String value = values[i];
            if (value != null) {
                values[i] = value.equals(before.values[i]) ? before.values[i] : new String(value);
            }
        }
        show(new Layer(values, before.depth + 1));
    }

    /** Brings back what was shown before, unless the end of an enclosing scope has. Only the opening thread can. */
    public void restore() {
        if (Thread.currentThread() == opener) {
            opener = null;
            if (shown().depth > before.depth) {
                show(before);
            }
        }
    }

    private static @Nullable String[] valuesOf(Context context, boolean allKeys) {
        Context traced = Contexts.orAsSent(context);
        SpanContext span = Span.fromContext(traced).getSpanContext();
        Chain chain = Chain.fromContext(traced);
        String chainId = span.isValid() ? chain.getId() : null;
        String legacyTraceId = chain.getLegacyTraceId();
        return new @Nullable String[] {
            chainId,
            legacyTraceId == null ? null : Printable.of(legacyTraceId),
            chain.getAnchor(),
            allKeys ? chainId : null,
            allKeys && span.isValid() ? span.getTraceId() : null
        };
    }

    private static Layer shown() {
        Layer shown = SHOWN.get();
        return shown != null ? shown : EMPTY;
    }

    private static void show(Layer next) {
        Layer last = shown();
        SHOWN.set(next == EMPTY ? null : next);
        for (int i = 0; i < KEYS.length; i++) {
            replace(KEYS[i], last.values[i], next.values[i]);
        }
    }

    private static void replace(String key, @Nullable String own, @Nullable String value) {
        String held = own == null && value == null ? null : MDC.get(key);
        if (held == value || (held != null && held != own)) {
            return;
        }
        if (value == null) {
            MDC.remove(key);
        } else {
            MDC.put(key, value);
        }
    }

    /** It has no link to the one below, so that scopes which are never closed do not pile up. */
    private static final class Layer {
        final @Nullable String[] values;
        final long depth;

        Layer(@Nullable String[] values, long depth) {
            this.values = values;
            this.depth = depth;
        }
    }
}
