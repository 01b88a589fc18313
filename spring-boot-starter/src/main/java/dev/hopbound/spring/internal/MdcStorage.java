package dev.hopbound.spring.internal;

import dev.hopbound.internal.ReceivedState;
import dev.hopbound.internal.log.Guard;
import dev.hopbound.rocketmq.internal.Mdc;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.context.event.ApplicationStartingEvent;
import org.springframework.context.ApplicationListener;

/** Keeps the MDC in step with the current context, whoever makes it current: the hooks, Boot's tracing or a wrapped task. */
final class MdcStorage implements ContextStorage {
    private static final String STEP = "Setting the MDC";
    private static final Guard guard = new Guard(Logger.getLogger(MdcStorage.class.getName()), System::nanoTime);

    /** The storage is static, so it serves every application context. With none, it only passes calls on. */
    private static final Map<GeneralMode, Tracings> SERVED = new ConcurrentHashMap<>();

    private final ContextStorage storage;

    MdcStorage(ContextStorage storage) {
        this.storage = storage;
    }

    /** Sets entries until the result is destroyed. */
    static DisposableBean serve(GeneralMode mode, Tracings tracings) {
        SERVED.put(mode, tracings);
        return () -> SERVED.remove(mode);
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // The caller does that.
    public Scope attach(Context context) {
        Context outer = storage.current();
        Scope scope = storage.attach(context);
        Mdc entries = show(context, outer != null ? outer : root());
        return entries == null
                ? scope
                : () -> {
                    restore(entries);
                    scope.close();
                };
    }

    @Override
    public @Nullable Context current() {
        return storage.current();
    }

    @Override
    public Context root() {
        return storage.root();
    }

    /** Until the general mode is enforce, only a chain from an enforced topic is shown, and only on request. */
    private static @Nullable Mdc show(@Nullable Context context, Context outer) {
        try {
            if (context == null || SERVED.isEmpty() || hasSameIds(context, outer)) {
                return null;
            }
            for (Map.Entry<GeneralMode, Tracings> served : SERVED.entrySet()) {
                boolean requested = served.getValue().isMdcEnabled();
                if (served.getKey().enforces() || (requested && ReceivedState.from(context) != null)) {
                    return new Mdc(context, requested);
                }
            }
        } catch (Throwable e) {
            guard.failed(STEP, e);
        }
        return null;
    }

    private static void restore(Mdc entries) {
        try {
            entries.restore();
        } catch (Throwable e) {
            guard.failed(STEP, e);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A context that only adds a key has the very objects.
    private static boolean hasSameIds(Context a, Context b) {
        return Span.fromContext(a) == Span.fromContext(b) && ReceivedState.from(a) == ReceivedState.from(b);
    }

    /** OpenTelemetry takes wrappers only until its storage is first used, so this one comes when Boot's own does. */
    static final class Installer implements ApplicationListener<ApplicationStartingEvent> {
        private static final AtomicBoolean INSTALLED = new AtomicBoolean();

        @Override
        public void onApplicationEvent(ApplicationStartingEvent event) {
            if (!INSTALLED.getAndSet(true)) {
                ContextStorage.addWrapper(MdcStorage::new);
            }
        }
    }
}
