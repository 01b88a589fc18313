package dev.hopbound.rocketmq.broker;

import dev.hopbound.broker.Wait;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;

/** The result of an async send, to wait for. */
final class Outcome implements SendCallback {
    private final CompletableFuture<Optional<Throwable>> failure = new CompletableFuture<>();

    @Override
    public void onSuccess(SendResult result) {
        failure.complete(Optional.empty());
    }

    @Override
    public void onException(Throwable cause) {
        failure.complete(Optional.of(cause));
    }

    /** Returns what the send failed with, or null. */
    Throwable awaitFailure() throws InterruptedException {
        Wait.until("an async send's callback", failure::isDone);
        return failure.join().orElse(null);
    }
}
