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
        /** The message has failed, and is too large for a retry or for a resend. */
        SIZE,
        /** A consumer holds such a message, and it takes {@link Evidence} to tell a failure from a slow listener. */
        SIZE_OR_LISTENER,
        /** The group's offset is past the message, and the consumer that holds it has yet to take that up. */
        MOVED,
        /** A consumer holds it, and its listener hangs, is slow, or fails in an orderly group. */
        LISTENER,
        /** Consumers are connected, but none has taken the message. */
        NOT_TAKEN,
        NO_CONSUMER
    }

    public static final String FAILED_ON_SIZE =
            "The listener has failed on it, and its properties are too large for it to be retried or resent.";

    public final String group;
    public final StoredMessage message;
    public final Cause cause;

    /** Whether the message is large enough for size to be the cause, now or once a consumer gets it. */
    public final boolean oversized;

    /** What the queue's consumer held, if one that answered has the queue. */
    public final @Nullable Holding holding;

    /** Set if the message was popped, so that the group's offset is past it already. */
    public final @Nullable Checkpoint checkpoint;

    Blockage(
            String group,
            StoredMessage message,
            Cause cause,
            boolean oversized,
            @Nullable Holding holding,
            @Nullable Checkpoint checkpoint) {
        this.group = group;
        this.message = message.withoutBody();
        this.cause = cause;
        this.oversized = oversized;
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
                        ? FAILED_ON_SIZE
                        : "The message was popped and failed, and is too large for the broker to put back.";
            case SIZE_OR_LISTENER:
                return "Not known. The message is large, but the listener was not seen to fail on it, and may only be slow"
                        + " or hang. A rescue looks for longer.";
            case MOVED:
                return "The group's offset is already moved past it, as after a rescue, but the consumer "
                        + (holding != null && holding.stopsPulling()
                                ? "has stopped pulling and cannot learn of that. Restart it."
                                : "learns of that only with its next pull. Restart it if this lasts a minute.");
            case LISTENER:
                return "Size is not the cause. The listener hangs, is slow, or keeps failing on it: see that consumer's log and threads.";
            case NOT_TAKEN:
                return apartFromSize(
                        "Consumers are connected, but none takes or commits it: see whether they are paused,"
                                + " and all subscribe alike.");
            default:
                return apartFromSize("No consumer of the group reads this topic. Start its consumers.");
        }
    }

    private String apartFromSize(String cause) {
        return oversized
                ? cause + " The message is also oversized, but no consumer was seen to fail on it."
                : "Size is not the cause. " + cause;
    }
}
