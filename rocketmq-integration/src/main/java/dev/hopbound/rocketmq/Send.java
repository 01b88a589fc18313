package dev.hopbound.rocketmq;

import io.opentelemetry.api.trace.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.jspecify.annotations.Nullable;

/** One attempt to send, from the before-hook until its outcome is known. It finishes once, whoever asks. */
final class Send {
    private static final AtomicIntegerFieldUpdater<Send> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Send.class, "state");
    private static final int FINISHED = Integer.MIN_VALUE;

    final SendMessageContext context;

    final Mode mode;
    final Series series;

    /** Whether it is in the table of sends in flight. */
    volatile boolean kept;

    private final long startTime;
    private Span span = Span.getInvalid();
    /** The spans of a batch's other members. */
    private List<Span> moreSpans = Collections.emptyList();

    private int messages;
    private int registrations = 1;
    private boolean recording;

    // The after-hooks that brought no outcome, or negative once finished. STATE spares each send an atomic object.
    private volatile int state;

    Send(SendMessageContext context, Mode mode, Series series) {
        this.context = context;

        this.mode = mode;
        this.series = series;
        this.startTime = series.startTime();
    }

    /** Takes the span of the message that was counted last. */
    void add(Span added) {
        if (messages == 1) {
            span = added;
        } else {
            moreSpans = moreSpans.isEmpty() ? new ArrayList<>() : moreSpans;
            moreSpans.add(added);
        }
        recording |= MessagingSpans.isRecording(added);
    }

    void countMessage() {
        messages++;
    }

    /** Notes that the hook is registered once more, so that each call of it comes once more. */
    void countRegistration() {
        registrations++;
    }

    boolean isAsync() {
        return context.getCommunicationMode() == CommunicationMode.ASYNC;
    }

    /** Returns whether it has a span that must end whatever happens, or an outcome to measure on another thread. */
    boolean isOpen() {
        return state >= 0 && (recording || (isAsync() && messages > 0 && series.isMeasured()));
    }

    /**
     * Returns whether this call of the after-hook brings the outcome. An async send calls it once when it has started
     * and once when it is done, in either order, and the first can wipe out the result that the second came to report.
     */
    boolean hasOutcome() {
        return !isAsync()
                || context.getSendResult() != null
                || context.getException() != null
                || STATE.incrementAndGet(this) > registrations;
    }

    void finish() {
        Exception exception = context.getException();
        SendResult result = context.getSendResult();
        if (exception != null) {
            finish(exception.getClass().getName(), exception);
        } else {
            SendStatus status = result == null ? null : result.getSendStatus();
            finish(status == null || status == SendStatus.SEND_OK ? null : status.name(), null);
        }
    }

    void abandon() {
        finish("no_outcome", null);
    }

    private void finish(@Nullable String errorType, @Nullable Throwable cause) {
        if (STATE.getAndSet(this, FINISHED) >= 0) {
            MessagingSpans.end(span, errorType, cause);
            for (int i = 0; i < moreSpans.size(); i++) {
                MessagingSpans.end(moreSpans.get(i), errorType, cause);
            }
            if (messages > 0) {
                series.finished(messages, startTime, errorType);
            }
        }
    }
}
