package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.internal.text.Ascii;
import dev.hopbound.rocketmq.Mode;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send by either client, with the spans of its messages. It holds no message. */
public final class Send extends Operation {
    public final Mode mode;

    /** Why the broker may refuse it, if a mark had to go on a message that was full. */
    @Nullable
    String markWithoutRoom;

    private final @Nullable String broker;

    /** The spans of a batch's other members. */
    private List<Span> moreSpans = Collections.emptyList();

    Send(Mode mode, Destination destination, @Nullable String namespace, @Nullable String broker, Warnings warnings) {
        super(destination, namespace, warnings);
        this.mode = mode;
        this.broker = broker;
    }

    @Override
    @Nullable
    String brokerHost() {
        return broker == null || broker.indexOf(':') < 0 ? null : broker.substring(0, broker.lastIndexOf(':'));
    }

    @Override
    int brokerPort() {
        return broker == null ? 0 : Ascii.parseDecimal(broker, broker.lastIndexOf(':') + 1, broker.length());
    }

    void add(Span added) {
        if (span == null) {
            span = added;
        } else {
            moreSpans = moreSpans.isEmpty() ? new ArrayList<>() : moreSpans;
            moreSpans.add(added);
        }
    }

    void measure(Map<String, String> properties, Context context, int hop) {
        measure(destination, destination.sizeOf(properties), context, hop);
    }

    /** For a client that makes the id after the span has started. */
    public void describeId(Supplier<String> messageId) {
        try {
            if (span != null && span.isRecording()) {
                span.setAttribute(Semconv.MESSAGE_ID, messageId.get());
            }
        } catch (Throwable e) {
            failed("Describing a span", e);
        }
    }

    /** Call it once. */
    @Override
    public void finish(Outcome outcome) {
        if (markWithoutRoom != null && outcome.cause != null) {
            // The application gets the client's own exception, which now shows the cause in its stack trace.
            outcome.cause.addSuppressed(new IllegalStateException(markWithoutRoom));
        }
        super.finish(outcome);
        for (int i = 0; i < moreSpans.size(); i++) {
            end(moreSpans.get(i), outcome);
        }
    }
}
