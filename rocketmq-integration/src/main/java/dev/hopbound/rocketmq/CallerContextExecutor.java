package dev.hopbound.rocketmq;

import io.opentelemetry.context.Context;
import java.util.concurrent.ExecutorService;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;

/** Keeps a producer's async sender pool wrapped, since the before-hook runs there and needs the caller's context. */
final class CallerContextExecutor {
    private final DefaultMQProducerImpl producer;
    private final Warnings warnings;
    private volatile ExecutorService wrapped;

    CallerContextExecutor(DefaultMQProducerImpl producer, Warnings warnings) {
        this.producer = producer;
        this.warnings = warnings;
        this.wrapped = Context.taskWrapping(producer.getAsyncSenderExecutor());
        producer.setAsyncSenderExecutor(wrapped);
    }

    /** The client has no event for a new executor, so the first send through one is the earliest sign of it. */
    void rewrapIfReplaced() {
        ExecutorService actual = producer.getAsyncSenderExecutor();
        if (actual != wrapped) {
            wrapped = Context.taskWrapping(actual);
            if (wrapped != actual) {
                producer.setAsyncSenderExecutor(wrapped);
                warnings.executorReplaced();
            }
        }
    }
}
