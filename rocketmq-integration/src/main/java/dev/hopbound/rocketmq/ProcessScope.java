package dev.hopbound.rocketmq;

import org.jspecify.annotations.Nullable;

/** The time that the application spends on one message. Close it on the thread that opened it. */
public final class ProcessScope implements AutoCloseable {
    private final Inbound inbound;
    private @Nullable Delivery delivery;
    private @Nullable Throwable failure;

    ProcessScope(Inbound inbound, @Nullable Delivery delivery) {
        this.inbound = inbound;
        this.delivery = delivery;
    }

    /** Marks the processing as failed. It takes effect when the scope is closed. */
    public void fail(Throwable cause) {
        failure = cause;
    }

    /** Ends the consumer span and restores the thread's context. Closing again does nothing. */
    @Override
    public void close() {
        Delivery open = delivery;
        delivery = null;
        if (open != null) {
            inbound.close(open, failure == null ? null : failure.getClass().getName(), failure);
        }
    }
}
