package dev.hopbound.rocketmq.broker;

import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SpanProcessor;
import java.util.function.Consumer;

/** A span processor made of two callbacks. */
final class SpanWatcher implements SpanProcessor {
    private final Consumer<ReadableSpan> onStart;
    private final Consumer<ReadableSpan> onEnd;

    SpanWatcher(Consumer<ReadableSpan> onStart, Consumer<ReadableSpan> onEnd) {
        this.onStart = onStart;
        this.onEnd = onEnd;
    }

    @Override
    public void onStart(Context parent, ReadWriteSpan span) {
        onStart.accept(span);
    }

    @Override
    public void onEnd(ReadableSpan span) {
        onEnd.accept(span);
    }

    @Override
    public boolean isStartRequired() {
        return true;
    }

    @Override
    public boolean isEndRequired() {
        return true;
    }
}
