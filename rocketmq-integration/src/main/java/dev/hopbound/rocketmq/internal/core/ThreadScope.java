package dev.hopbound.rocketmq.internal.core;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import org.jspecify.annotations.Nullable;

/** Tracing that is added to one thread's context for a while. Sends on that thread find it even if the context storage fails. */
public final class ThreadScope {
    private static final String RESTORING = "Restoring the thread's context";

    /** Null between scopes, so that a pooled thread pins no class loader. */
    private static final ThreadLocal<@Nullable ThreadScope> INNERMOST = new ThreadLocal<>();

    private final @Nullable ThreadScope enclosing = INNERMOST.get();
    private Context context;
    private Context outer = Context.root();
    private @Nullable Scope scope;

    private ThreadScope(Context context) {
        this.context = context;
    }

    /** Returns a scope that adds to whichever context is current when it opens. */
    public static ThreadScope adding(Context traced) {
        return new ThreadScope(traced);
    }

    public static Context current(Failures failures) {
        boolean failed = false;
        try {
            Context current = Context.current();
            if (current != Context.root()) {
                return current;
            }
        } catch (Throwable e) {
            failures.failed("Reading the current context", e);
            failed = true;
        }
        ThreadScope innermost = INNERMOST.get();
        return innermost != null && (failed || innermost.scope == null) ? innermost.context : Context.root();
    }

    /** Leaves this thread with no context. */
    @SuppressWarnings("MustBeClosedChecker")
    public static void clear(Failures failures) {
        try {
            Context.root().makeCurrent();
        } catch (Throwable e) {
            failures.failed(RESTORING, e);
        }
    }

    /** Returns the context of this thread's innermost scope, whichever context is current. */
    static Context innermost() {
        ThreadScope innermost = INNERMOST.get();
        return innermost != null ? innermost.context : Context.root();
    }

    /** Opens it without a change to the current context, which is another tracer's. */
    void openUnseen() {
        INNERMOST.set(this);
    }

    @SuppressWarnings("MustBeClosedChecker") // close() does that.
    public void open(Failures failures) {
        INNERMOST.set(this);
        try {
            outer = Context.current();
            context = Delivered.addTo(outer, context);
            scope = context.makeCurrent();
        } catch (Throwable e) {
            failures.failed("Making a context current", e);
        }
    }

    /** Returns whether somebody else's scope is open inside this one. */
    public boolean isCovered(Failures failures) {
        return scope != null && current(failures) != context;
    }

    /** Returns whether it was opened inside somebody else's scope. */
    public boolean isNested() {
        return outer != Context.root();
    }

    /** Call it on the thread that opened it. It also closes whatever was left open inside it. */
    @SuppressWarnings("MustBeClosedChecker")
    public void close(Failures failures) {
        if (!isOpen()) {
            return;
        }
        INNERMOST.set(enclosing);
        if (scope == null) {
            return;
        }
        try {
            boolean leftOpen = true;
            try {
                leftOpen = Context.current() != context;
            } finally {
                scope.close();
            }
            if (leftOpen && Context.current() != outer) {
                // OpenTelemetry ignores the close of a scope under one that the application left open.
                outer.makeCurrent();
            }
        } catch (Throwable e) {
            failures.failed(RESTORING, e);
        }
    }

    private boolean isOpen() {
        ThreadScope each = INNERMOST.get();
        while (each != null && each != this) {
            each = each.enclosing;
        }
        return each != null;
    }
}
