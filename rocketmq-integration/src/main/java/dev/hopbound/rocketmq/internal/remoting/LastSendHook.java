package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.Warnings;
import org.apache.rocketmq.client.hook.CheckForbiddenContext;
import org.apache.rocketmq.client.hook.CheckForbiddenHook;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;

/**
 * Runs after the application's send hooks, where some come after Hopbound's, and readies the edit for the encoder.
 * It is added at the first send, from the check that precedes the hooks, since no thread reads their list before that.
 */
final class LastSendHook implements SendMessageHook, CheckForbiddenHook {
    private final DefaultMQProducerImpl client;
    private final SendMessageHook lender;
    private final SendsInFlight inFlight;
    private final Warnings warnings;
    private volatile boolean placed;

    /** Whether it is among the producer's hooks. */
    volatile boolean follows;

    LastSendHook(DefaultMQProducerImpl client, SendMessageHook lender, SendsInFlight inFlight, Warnings warnings) {
        this.client = client;
        this.lender = lender;
        this.inFlight = inFlight;
        this.warnings = warnings;
    }

    @Override
    public String hookName() {
        return "HopboundLastSendHook";
    }

    @Override
    public void checkForbidden(CheckForbiddenContext context) {
        if (!placed) {
            placeOnce();
        }
    }

    @Override
    public void sendMessageBefore(SendMessageContext context) {
        try {
            Attempt attempt = inFlight.find(context);
            if (attempt != null) {
                attempt.readyForEncoder(ClientCalls.readersAfter(this, client));
            }
        } catch (Throwable e) {
            warnings.failed("Tracing a send", e);
        }
    }

    @Override
    public void sendMessageAfter(SendMessageContext context) {}

    private synchronized void placeOnce() {
        if (!placed && ClientCalls.readersAfter(lender, client) != Loan.Readers.CLIENT) {
            client.registerSendMessageHook(this);
            follows = true;
        }
        placed = true;
    }
}
