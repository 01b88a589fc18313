package dev.hopbound.rocketmq;

import io.opentelemetry.api.trace.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.jspecify.annotations.Nullable;

/** One attempt to send, from the before-hook until its outcome is known. It finishes once, whoever asks. */
final class Send {
    final SendMessageContext context;
    final String topic;
    final Mode mode;
    final Series series;

    private final long startTime;
    /** One for each message of a batch. */
    private final List<Span> spans = new ArrayList<>(1);

    private final AtomicInteger emptyAfterHooks = new AtomicInteger();
    private final AtomicBoolean finished = new AtomicBoolean();
    private int messages;
    private boolean recording;

    Send(SendMessageContext context, String topic, Mode mode, Series series) {
        this.context = context;
        this.topic = topic;
        this.mode = mode;
        this.series = series;
        this.startTime = series.startTime();
    }

    void add(Span span) {
        spans.add(span);
        recording |= span.isRecording();
    }

    void countMessage() {
        messages++;
    }

    boolean isAsync() {
        return context.getCommunicationMode() == CommunicationMode.ASYNC;
    }

    /** Returns whether it must be found from another thread, or has a span that must end whatever happens. */
    boolean needsTracking() {
        return recording || (isAsync() && messages > 0);
    }

    /**
     * Returns whether this call of the after-hook brings the outcome. An async send calls it once when it has started
     * and once when it is done, in either order, and the first can wipe out the result that the second came to report.
     */
    boolean hasOutcome() {
        return !isAsync()
                || context.getSendResult() != null
                || context.getException() != null
                || emptyAfterHooks.incrementAndGet() == 2;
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
        if (finished.compareAndSet(false, true)) {
            for (int i = 0; i < spans.size(); i++) {
                MessagingSpans.end(spans.get(i), errorType, cause);
            }
            if (messages > 0) {
                series.finished(messages, startTime, errorType);
            }
        }
    }
}
