package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.Outcome;
import dev.hopbound.rocketmq.internal.core.Send;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.jspecify.annotations.Nullable;

/** One attempt to send, from the before-hook until its outcome is known. Only {@link SendsInFlight} finishes it. */
final class Attempt {
    private static final int MAX_CAUSES = 4;

    final Send send;
    final SendsInFlight.Key key;

    /** When it began, by the clock of {@link SendsInFlight}. */
    long began;

    /** The place that its thread has in {@link SendsInFlight}. */
    int place;

    /** The edit of a single message. */
    @Nullable
    Loan loan;

    /** It holds the batch, so it is set only where {@link LastSendHook} is sure to take it. */
    @Nullable
    Runnable batchCheck;

    /** The calls of the after-hook that may still come with no outcome: one for each registration of the hook. */
    private short callsWithoutOutcome = 1;

    Attempt(Send send, SendMessageContext context) {
        this.send = send;
        this.key = new SendsInFlight.Key(context);
    }

    synchronized void countRegistration() {
        callsWithoutOutcome++;
    }

    /** Puts the edit back where a later hook has replaced the map or the batch's body. */
    synchronized void readyForEncoder(Loan.Readers readers) {
        loan = loan == null ? null : loan.renew(readers);
        Runnable batch = batchCheck;
        batchCheck = null;
        if (batch != null) {
            batch.run();
        }
    }

    /** Ends the loan, and returns it the first time. */
    synchronized @Nullable Loan endLoan() {
        Loan ended = loan;
        loan = null;
        if (ended != null) {
            ended.end();
        }
        return ended;
    }

    /**
     * Returns the outcome, if this call of the after-hook brings it. An async send calls it once when it has started and
     * once when it is done, in either order, and the first can wipe out the result that the second came to report.
     */
    synchronized @Nullable Outcome outcome(SendMessageContext context) {
        Exception exception = context.getException();
        SendResult result = context.getSendResult();
        if (exception != null) {
            return failure(exception);
        }
        if (result == null && context.getCommunicationMode() == CommunicationMode.ASYNC && callsWithoutOutcome-- > 0) {
            return null;
        }
        SendStatus status = result == null ? null : result.getSendStatus();
        return status == null || status == SendStatus.SEND_OK ? Outcome.SUCCESS : Outcome.failure(status.name());
    }

    private static Outcome failure(Exception exception) {
        Outcome outcome = Outcome.failure(exception);
        Throwable each = exception;
        for (int i = 0; each != null && i < MAX_CAUSES; i++, each = each.getCause()) {
            // The client wraps the broker's answer to an async send.
            if (each instanceof MQBrokerException) {
                outcome = outcome.withResponseCode(((MQBrokerException) each).getResponseCode());
            }
        }
        return outcome;
    }
}
