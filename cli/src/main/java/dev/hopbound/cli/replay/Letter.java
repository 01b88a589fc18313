package dev.hopbound.cli.replay;

import dev.hopbound.cli.cluster.RetryQueue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.rocketmq.internal.core.Bookkeeping;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dead letter that Hopbound parked. */
final class Letter {
    static final String REASON = Bookkeeping.DEAD_LETTER_REASON;
    static final String TOPIC = "RETRY_TOPIC";

    /**
     * The property that holds, on a copy, the {@link #mark} of its letter. It takes less room than the properties that
     * a copy loses.
     */
    private static final String COPY_OF = Bookkeeping.REPLAY_MARK;

    private static final String RETRIES = "RECONSUME_TIME";
    private static final String MOST_RETRIES = "MAX_RECONSUME_TIMES";

    final StoredMessage stored;

    /** Identifies the letter on its broker. It leaves out the broker's address, which changes with the master. */
    final String mark;

    Letter(StoredMessage stored) {
        this.stored = stored;
        this.mark = String.join(
                "-",
                Long.toHexString(stored.envelope.storeTimestamp),
                Long.toHexString(stored.envelope.logPosition()),
                Integer.toHexString(stored.queue.broker.name.hashCode()));
    }

    /**
     * Returns whether Hopbound parked this letter, and not RocketMQ. The reason alone does not tell: a letter that was
     * sent on by hand keeps it, and can then run out of retries. But Hopbound parks with a limit of 0 retries, and with
     * a count that is still the broker's.
     */
    static boolean isParked(StoredMessage message) {
        Map<String, String> properties = message.properties;
        return properties.containsKey(REASON)
                && properties.containsKey(TOPIC)
                && "0".equals(properties.get(MOST_RETRIES))
                && String.valueOf(message.envelope.reconsumeTimes).equals(properties.get(RETRIES));
    }

    /** Returns the mark of the letter that a message is a copy of, or that led to it. */
    static @Nullable String markOn(StoredMessage retry) {
        return retry.properties.get(COPY_OF);
    }

    /**
     * Returns the properties to send. {@code hopbound-parked-at} stays among them, since a limit on hops counts anew
     * from it.
     */
    Map<String, String> propertiesOfCopy() {
        Map<String, String> properties = new LinkedHashMap<>(stored.properties);
        properties.keySet().removeAll(Arrays.asList(REASON, RETRIES, MOST_RETRIES));
        RetryQueue.prepare(properties);
        properties.put(COPY_OF, mark);
        return properties;
    }
}
