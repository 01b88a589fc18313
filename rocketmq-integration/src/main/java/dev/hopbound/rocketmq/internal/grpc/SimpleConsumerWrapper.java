package dev.hopbound.rocketmq.internal.grpc;

import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.Outcome;
import dev.hopbound.rocketmq.internal.core.Warnings;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.jspecify.annotations.Nullable;

/** Opens a delivery for each message that a simple consumer receives, and closes it with the acknowledgement. */
public final class SimpleConsumerWrapper extends Wrapper {
    private final SimpleConsumer consumer;
    private final GrpcReceiver receiver;
    private final Unacknowledged unacknowledged;
    private final Warnings warnings;

    public SimpleConsumerWrapper(
            SimpleConsumer consumer, GrpcReceiver receiver, Unacknowledged unacknowledged, Warnings warnings) {
        super(consumer);
        this.consumer = consumer;
        this.receiver = receiver;
        this.unacknowledged = unacknowledged;
        this.warnings = warnings;
    }

    @Override
    @Nullable
    Object call(Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "receive":
            case "receiveAsync":
                return receive(method, arguments);
            case "ack":
            case "ackAsync":
                return acknowledge(method, arguments);
            case "changeInvisibleDuration":
            case "changeInvisibleDurationAsync":
                guarded(() -> changeInvisibleDuration(arguments));
                return forward(method, arguments);
            case "close":
                guarded(() -> unacknowledged.endAllOf(this));
                return forward(method, arguments);
            default:
                return forward(method, arguments);
        }
    }

    private @Nullable Object receive(Method method, Object[] arguments) throws Throwable {
        guarded(unacknowledged::endOverdue);
        Object result = forward(method, arguments);
        if (!(result instanceof CompletableFuture)) {
            guarded(() -> received(result, arguments));
            return result;
        }
        // On the client's own future, the caller could see the messages before their deliveries are open. A stage that
        // depends on it would wrap its exceptions, and not pass a cancellation back.
        CompletableFuture<?> receiving = (CompletableFuture<?>) result;
        CompletableFuture<Object> opened = new CompletableFuture<>();
        Future<?> unused = receiving.whenComplete((messages, failure) -> {
            if (failure != null) {
                opened.completeExceptionally(failure);
                return;
            }
            try {
                guarded(() -> received(messages, arguments));
            } finally {
                opened.complete(messages);
            }
        });
        unused = opened.whenComplete((messages, failure) -> {
            if (opened.isCancelled()) {
                receiving.cancel(false);
            }
        });
        return opened;
    }

    private void received(@Nullable Object messages, Object[] arguments) {
        if (!(messages instanceof List)) {
            return;
        }
        Duration invisible = (Duration) arguments[1];
        for (Object each : (List<?>) messages) {
            MessageView message = (MessageView) each;
            Delivery delivery = receiver.open(consumer.getConsumerGroup(), message);
            if (delivery != null) {
                delivery.restoreThread();
                unacknowledged.add(message, delivery, this, invisible);
                delivery.passFatalError();
            }
        }
    }

    private @Nullable Object acknowledge(Method method, Object[] arguments) throws Throwable {
        Delivery delivery =
                arguments[0] instanceof MessageView ? unacknowledged.take((MessageView) arguments[0]) : null;
        if (delivery == null) {
            return forward(method, arguments);
        }
        Object result;
        try {
            result = forward(method, arguments);
        } catch (Throwable e) {
            delivery.close(Outcome.failure(e));
            throw e;
        }
        if (result instanceof CompletableFuture) {
            Future<?> unused = ((CompletableFuture<?>) result)
                    .whenComplete((nothing, failure) -> delivery.close(Outcome.ofCall(failure)));
        } else {
            delivery.close(Outcome.SUCCESS);
        }
        return result;
    }

    private void changeInvisibleDuration(Object[] arguments) {
        if (arguments[0] instanceof MessageView && arguments[1] instanceof Duration) {
            unacknowledged.changeInvisibleDuration((MessageView) arguments[0], (Duration) arguments[1]);
        }
    }

    private void guarded(Runnable work) {
        try {
            work.run();
        } catch (Throwable e) {
            warnings.failed("Tracing a delivery", e);
        }
    }
}
