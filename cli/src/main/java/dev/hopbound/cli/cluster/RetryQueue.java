package dev.hopbound.cli.cluster;

import dev.hopbound.cli.output.UnusableInputException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The retry queue through which one group alone is handed a copy of a message. It is on the message's own broker, so
 * the copy lies later in the same log and expires no sooner. As long as the original exists, a search of this queue
 * therefore tells whether it was copied.
 */
public final class RetryQueue {
    /**
     * Properties that a broker would act on again: it would delay the copy, hold it for a transaction, or show it to
     * other groups.
     */
    private static final List<String> ONCE_ONLY = Arrays.asList(
            "DELAY",
            "TRAN_MSG",
            "INNER_MULTI_DISPATCH",
            "INNER_MULTI_QUEUE_OFFSET",
            "__LITE_TOPIC",
            "INNER_NUM",
            "INNER_BASE",
            "POP_CK",
            "__CRC32#",
            "DUP_INFO");

    /** A broker shows a message in its queue a moment after it has stored it. These pauses add up to eight seconds. */
    private static final long LONGEST_PAUSE_MILLIS = 4_096;

    private static final int PAGE = 256;

    public final Queue queue;

    private final Cluster cluster;
    private final GroupWriter writer;

    public RetryQueue(ConsumerGroup group, String topic, Broker broker) {
        this.cluster = group.cluster;
        this.writer = new GroupWriter(group);
        this.queue = new Queue(topic, broker, 0);
    }

    /** Makes a stored message's properties fit to be sent again. */
    public static void prepare(Map<String, String> properties) {
        ONCE_ONLY.forEach(properties::remove);
        // Otherwise a broker that flushes or replicates before it answers would not do so for this one.
        properties.put("WAIT", "true");
    }

    /**
     * Reads all that was stored after {@code oldest}, newest page first. Returns the queue's end, for {@link
     * #readSince}.
     */
    public long readBackTo(StoredMessage oldest, Consumer<StoredMessage> consumer) {
        long end = cluster.store.endOffset(queue);
        long first = cluster.store.firstOffset(queue, end);
        AtomicBoolean farEnough = new AtomicBoolean();
        for (long to = end; to > first && !farEnough.get(); to -= PAGE) {
            cluster.store.read(queue, Math.max(first, to - PAGE), to, retry -> {
                farEnough.compareAndSet(false, retry.envelope.logPosition() <= oldest.envelope.logPosition());
                consumer.accept(retry);
            });
        }
        return end;
    }

    /** Reads what has come since the queue ended at this offset, and returns where it ends now. */
    public long readSince(long from, Consumer<StoredMessage> consumer) {
        long end = cluster.store.endOffset(queue);
        // On 5.0.0 and 5.1.0 a queue's first message comes after the offsets that refused ones have used up.
        long start = end > from ? Math.max(from, cluster.store.firstOffset(queue)) : end;
        cluster.store.read(queue, start, end, consumer);
        return end;
    }

    public boolean holdsSince(long from, Predicate<StoredMessage> wanted) {
        AtomicBoolean found = new AtomicBoolean();
        readSince(from, retry -> found.compareAndSet(false, wanted.test(retry)));
        return found.get();
    }

    /** Sends the original's body and flags with these properties, and returns once it has read the copy back. */
    public void send(
            StoredMessage original,
            Map<String, String> properties,
            int reconsumeTimes,
            Predicate<StoredMessage> isCopy,
            Runnable onSent) {
        long from = cluster.store.endOffset(queue);
        writer.send(queue, properties, original, reconsumeTimes);
        onSent.run();
        for (long millis = 1; !holdsSince(from, isCopy); millis *= 2) {
            if (millis > LONGEST_PAUSE_MILLIS) {
                throw new UnusableInputException("The broker took the copy, but it is not in " + queue.topic
                        + " as sent, so the original still counts. If ordered consumers held a queue within the last"
                        + " minute, it went to the group's dead letters: wait, and run this again.");
            }
            cluster.remoting.pause(Duration.ofMillis(millis));
        }
    }
}
