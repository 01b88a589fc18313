package dev.hopbound.rocketmq;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.List;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** What is open on a thread while the application handles a message or a list of them. */
final class Delivery {
    final List<MessageExt> messages;

    private final Series series;
    private final boolean counted;
    private final long startTime;
    private @Nullable Span span;
    private @Nullable Context outer;
    private @Nullable Context context;
    private @Nullable Scope scope;
    private @Nullable Mdc mdc;
    private @Nullable Throwable failure;

    /** @param counted whether it goes into the standard messaging metrics */
    Delivery(List<MessageExt> messages, Series series, boolean counted) {
        this.messages = messages;
        this.series = series;
        this.counted = counted;
        this.startTime = series.startTime();
    }

    @SuppressWarnings("MustBeClosedChecker") // The client calls the after-hook on this thread, and that closes it.
    Context enter(Context parent, Span consumerSpan) {
        span = consumerSpan;
        outer = Context.current();
        context = parent.with(consumerSpan);
        scope = context.makeCurrent();
        return context;
    }

    /** Notes a failure that the listener may not report itself. */
    void fail(Throwable cause) {
        failure = cause;
    }

    void setMdc(Context logged) {
        mdc = new Mdc(logged);
    }

    @SuppressWarnings("MustBeClosedChecker")
    void close(@Nullable String status) {
        String errorType = failure != null ? failure.getClass().getName() : status;
        try {
            if (scope != null && outer != null) {
                boolean leftOpen = Context.current() != context;
                scope.close();
                if (leftOpen && Context.current() != outer) {
                    // OpenTelemetry ignores the close of a scope under one that the listener left open.
                    outer.makeCurrent();
                }
            }
            if (mdc != null) {
                mdc.restore();
            }
        } finally {
            if (span != null) {
                MessagingSpans.end(span, errorType, failure);
            }
            if (counted) {
                series.finished(messages.size(), startTime, errorType);
            }
        }
    }
}
