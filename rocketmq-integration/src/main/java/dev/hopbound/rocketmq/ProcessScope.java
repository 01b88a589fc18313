package dev.hopbound.rocketmq;

import org.jspecify.annotations.Nullable;

/** The time that the application spends on one message. Close it on the thread that opened it. */
public final class ProcessScope implements AutoCloseable {
    private final @Nullable Delivery delivery;
    /** Null once closed, or if the consume hook closes the delivery. */
    private @Nullable Inbound closer;

    ProcessScope(@Nullable Delivery delivery, @Nullable Inbound closer) {
        this.delivery = delivery;
        this.closer = closer;
    }

    /** Marks the consumer span as failed. */
    public void fail(Throwable cause) {
        if (delivery != null) {
            delivery.fail(cause);
        }
    }

    /** Ends the consumer span and restores the thread's context. Closing again does nothing. */
    @Override
    public void close() {
        if (delivery != null && closer != null) {
            closer.close(delivery, null);
        }
        closer = null;
    }
}
