package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.internal.dialect.PathField;
import dev.hopbound.internal.trace.Lineage;
import dev.hopbound.rocketmq.internal.Metric;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import org.jspecify.annotations.Nullable;

/**
 * A send or a delivery that is under way. What other people's code throws during it is logged. An error that is fatal to
 * the JVM is held back until the message is bounded, since the client swallows it and carries on.
 */
public abstract class Operation implements Failures {
    public final Destination destination;
    final @Nullable String namespace;

    @Nullable
    Span span;

    /** How many messages go into the standard messaging metrics. */
    int counted;

    /** Whether its duration does, though its message has been counted before. */
    boolean timed;

    private final long startTime;
    private final Warnings warnings;
    private @Nullable Error fatal;

    Operation(Destination destination, @Nullable String namespace, Warnings warnings) {
        this.destination = destination;
        this.namespace = namespace;
        this.warnings = warnings;
        this.startTime = destination.startTime();
    }

    /** Returns the broker's host for its span, where the client tells it. */
    abstract @Nullable String brokerHost();

    /** Returns the broker's port, or a number under 1. */
    abstract int brokerPort();

    public final boolean hasSpan() {
        return span != null;
    }

    @Override
    public final void failed(String what, Throwable cause) {
        try {
            warnings.failed(what, cause);
        } catch (Error e) {
            fatal = e;
        }
    }

    public final boolean hasFatalError() {
        return fatal != null;
    }

    public final void passFatalError() {
        Error error = fatal;
        if (error != null) {
            fatal = null;
            throw error;
        }
    }

    final void count(Metric counter, int amount) {
        count(destination, counter, amount);
    }

    /** Counts under a message's own destination, since a list from a retry queue can mix topics. */
    public final void count(Destination where, Metric counter, int amount) {
        try {
            where.record(counter, amount);
        } catch (Throwable e) {
            failed(Metrics.RECORDING, e);
        }
    }

    /** @param hop 1 if the message is one hop further than the context */
    final void measure(Destination where, int size, Context context, int hop) {
        try {
            where.measure(size, context, hop);
        } catch (Throwable e) {
            failed(Metrics.RECORDING, e);
        }
    }

    /** Counts a path that was replaced, and logs what ties it to the span that replaced it. */
    final void folded(Destination where, Context extracted, Context traced) {
        PathField replaced = ReceivedState.orNothing(extracted).replaced;
        if (replaced == null || replaced.path == null) {
            return;
        }
        if (replaced.path.anchor == null) {
            // With no span of Hopbound's own, the anchor names the sender's.
            SpanContext sender = Contexts.senderOf(extracted);
            SpanContext own = Span.fromContext(traced).getSpanContext();
            SpanContext named = own.isValid() && !own.isRemote() ? own : sender;
            Lineage lineage = Contexts.lineageOf(sender.isValid() ? sender : named, extracted);
            warnings.folded(where.topic, replaced.key, replaced.path, named, lineage);
        }
        count(where, Metric.COMPACTIONS, 1);
    }

    void finish(Outcome outcome) {
        end(span, outcome);
        try {
            if (counted > 0 || timed) {
                destination.finished(counted, startTime, outcome);
            }
        } catch (Throwable e) {
            failed(Metrics.RECORDING, e);
        }
    }

    final void end(@Nullable Span ending, Outcome outcome) {
        try {
            if (ending != null) {
                MessagingSpans.end(ending, outcome);
            }
        } catch (Throwable e) {
            failed("Ending a span", e);
        }
    }
}
