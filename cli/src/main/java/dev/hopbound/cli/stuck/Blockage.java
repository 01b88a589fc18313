package dev.hopbound.cli.stuck;

import dev.hopbound.cli.cluster.Checkpoint;
import dev.hopbound.cli.cluster.Holding;
import dev.hopbound.cli.cluster.StoredMessage;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** A message that a group does not get past, and why. */
public final class Blockage {
    public enum Cause {
        /** The message is too large for a retry, or for a resend. */
        SIZE,
        /** A consumer holds it, and its listener hangs, is slow, or fails in an orderly group. */
        LISTENER,
        /** Consumers are connected, but none has taken the message. */
        NOT_TAKEN,
        NO_CONSUMER
    }

    public final String group;
    public final StoredMessage message;
    public final Cause cause;

    /** What the queue's consumer held, if one that answered has the queue. */
    public final @Nullable Holding holding;

    /** Set if the message was popped, so that the group's offset is past it already. */
    public final @Nullable Checkpoint checkpoint;

    Blockage(
            String group,
            StoredMessage message,
            Cause cause,
            @Nullable Holding holding,
            @Nullable Checkpoint checkpoint) {
        this.group = group;
        this.message = message.withoutBody();
        this.cause = cause;
        this.holding = holding;
        this.checkpoint = checkpoint;
    }

    /** Returns the earliest that it can have begun. RocketMQ does not record when a consumer first got a message. */
    public Instant since() {
        return Instant.ofEpochMilli(message.envelope.storeTimestamp).truncatedTo(ChronoUnit.SECONDS);
    }

    public String explanation() {
        switch (cause) {
            case SIZE:
                return checkpoint == null
                        ? "The message's properties are too large for it to be retried or resent. A rescue checks that the"
                                + " listener has failed on it, and is not just slow."
                        : "The message was popped and failed, and is too large for the broker to put back.";
            case LISTENER:
                return "Size is not the cause. The listener hangs, is slow, or keeps failing on it: see that consumer's log and threads.";
            case NOT_TAKEN:
                return "Size is not the cause. Consumers are connected, but none takes or commits it: see whether they are"
                        + " paused, and all subscribe alike.";
            default:
                return "Size is not the cause. No consumer of the group reads this topic. Start its consumers.";
        }
    }
}
