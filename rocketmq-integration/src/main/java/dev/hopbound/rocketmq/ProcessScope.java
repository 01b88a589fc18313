package dev.hopbound.rocketmq;

import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * The time that the application spends on one message. Close it on the thread that opened it. Closing it on another ends
 * the span, and changes the context of neither thread.
 */
public final class ProcessScope implements AutoCloseable {
    private final @Nullable Delivery delivery;

    /** False if the consume hook closes the delivery. */
    private final boolean owner;

    ProcessScope(@Nullable Delivery delivery, boolean owner) {
        this.delivery = delivery;
        this.owner = owner;
        if (owner && delivery != null && delivery.hasFatalError()) {
            // The caller gets the error, and so no scope to close.
            delivery.close(Outcome.NONE);
        }
    }

    /** Marks the consumer span as failed. */
    public void fail(Throwable cause) {
        if (delivery != null && cause != null) {
            delivery.fail(Outcome.failure(cause));
        }
    }

    /**
     * Marks the consumer span as failed, where the code answers with a status and throws nothing.
     *
     * @param status one of a few values, such as {@code RECONSUME_LATER}. It becomes the {@code error.type}
     */
    public void failWithStatus(String status) {
        if (delivery != null && status != null) {
            delivery.fail(Outcome.failure(status));
        }
    }

    /** Ends the consumer span and restores the thread's context. Closing again does nothing. */
    @Override
    public void close() {
        if (delivery != null && owner) {
            delivery.close(Outcome.SUCCESS);
        }
    }
}
