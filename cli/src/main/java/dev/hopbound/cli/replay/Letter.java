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

    /** On a copy, the {@link #mark} of its letter. It takes less room than the properties that a copy loses. */
    private static final String COPY_OF = Bookkeeping.REPLAY_MARK;

    private static final String RETRIES = "RECONSUME_TIME";
    private static final String MOST_RETRIES = "MAX_RECONSUME_TIMES";

    final StoredMessage stored;

    /** Tells it from all else that its broker has stored, by nothing that a change of master or address alters. */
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
     * The reason alone does not tell, since a letter that was sent on by hand keeps it and can then fail for good. But
     * Hopbound parks with no retries allowed, and RocketMQ has counted none since.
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

    /** They keep {@code hopbound-parked-at}, from which a limit on hops counts anew. */
    Map<String, String> propertiesOfCopy() {
        Map<String, String> properties = new LinkedHashMap<>(stored.properties);
        properties.keySet().removeAll(Arrays.asList(REASON, RETRIES, MOST_RETRIES));
        RetryQueue.prepare(properties);
        properties.put(COPY_OF, mark);
        return properties;
    }
}
