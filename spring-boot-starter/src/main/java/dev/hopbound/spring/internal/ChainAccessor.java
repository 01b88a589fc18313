package dev.hopbound.spring.internal;

import dev.hopbound.internal.ReceivedState;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;

/**
 * Lets Micrometer's context propagation, and so Spring's task decorator, take a chain to another thread. By itself that
 * takes only observations, and a delivery is none.
 */
final class ChainAccessor implements ThreadLocalAccessor<Context> {
    /** The registry is static, so one accessor serves every application context. */
    private static final Set<GeneralMode> MODES = new CopyOnWriteArraySet<>();

    private static final ThreadLocal<Deque<Scope>> OPEN = ThreadLocal.withInitial(ArrayDeque::new);

    static {
        ContextRegistry.getInstance().registerThreadLocalAccessor(new ChainAccessor());
    }

    private ChainAccessor() {}

    /** Carries contexts until the result is destroyed. */
    static DisposableBean serve(GeneralMode mode) {
        MODES.add(mode);
        return () -> MODES.remove(mode);
    }

    @Override
    public Object key() {
        return "dev.hopbound.context";
    }

    /** Until the general mode is enforce, only a chain from an enforced topic is carried, or HTTP calls would change. */
    @Override
    public @Nullable Context getValue() {
        Context current = Context.current();
        if (current != Context.root()) {
            for (GeneralMode mode : MODES) {
                if (mode.enforces() || Chains.hasChain(current)) {
                    return current;
                }
            }
        }
        return null;
    }

    /** Where an observation has restored the chain, its span may be a later one than the captured context's. */
    @Override
    @SuppressWarnings("MustBeClosedChecker") // restore() does that.
    public void setValue(Context captured) {
        OPEN.get().push(isSameChain(captured, Context.current()) ? Scope.noop() : captured.makeCurrent());
    }

    /** Clears nothing, since the current context may be what another accessor has just set. */
    @Override
    public void setValue() {
        OPEN.get().push(Scope.noop());
    }

    @Override
    public void restore(Context previous) {
        restore();
    }

    @Override
    public void restore() {
        Scope scope = OPEN.get().poll();
        if (scope != null) {
            scope.close();
        }
    }

    /** What the first releases of context-propagation call in place of {@link #restore()}. */
    @Override
    @SuppressWarnings("deprecation")
    public void reset() {
        restore();
    }

    private static boolean isSameChain(Context captured, Context current) {
        SpanContext span = Span.fromContext(current).getSpanContext();
        return span.isValid()
                && span.getTraceId()
                        .equals(Span.fromContext(captured).getSpanContext().getTraceId())
                && ReceivedState.from(captured) == ReceivedState.from(current);
    }
}
