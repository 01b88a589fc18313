package dev.hopbound.cli.stuck;

import dev.hopbound.cli.cluster.Broker;
import dev.hopbound.cli.cluster.Checkpoint;
import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.ReviveLog;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.stuck.Blockage.Cause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds popped messages that failed and that the broker cannot put back. It reads each broker's log once for all groups. */
public final class FailedPops {
    /** An acknowledgement shows in the log a second after its checkpoint. */
    private static final Duration ACKNOWLEDGEMENT_LAG = Duration.ofSeconds(3);

    private final Cluster cluster;
    private final @Nullable String topic;
    private final Report report;
    private final Map<String, ReviveLog> logs = new HashMap<>();
    private final Map<String, ReviveLog> laterLogs = new HashMap<>();

    public FailedPops(Cluster cluster, @Nullable String topic, Report report) {
        this.cluster = cluster;
        this.topic = topic;
        this.report = report;
    }

    /**
     * Gives {@code lost} the messages of which the group has no copy, and {@code copied} those that have one but that
     * the broker still tries to put back.
     */
    public void find(ConsumerGroup group, Progress progress, Consumer<Blockage> lost, Consumer<Checkpoint> copied) {
        if (progress.consumersOnlyPull()) {
            return;
        }
        boolean pops = progress.anyConsumerPops()
                || progress.offsets.keySet().stream().anyMatch(queue -> group.isPopRetryTopic(queue.topic));
        List<String> gaps = new ArrayList<>();
        for (Broker broker : cluster.brokers()) {
            String unjudged = "Failed pop messages on " + broker.name + " were not judged";
            try {
                ReviveLog log = logs.computeIfAbsent(broker.name, name -> new ReviveLog(cluster, broker));
                pops |= log.names(group.name);
                log.gap(group.name).ifPresent(gap -> gaps.add(unjudged + " in full: " + gap));
                findIn(log, group, lost, copied);
            } catch (UnusableInputException e) {
                gaps.add(unjudged + ": " + e.getMessage());
            }
        }
        // A gap is an error unless the group is known not to pop. One behind a proxy shows no consumer, so the only
        // sign of that is an offset in the retry topic of push consumers.
        boolean mayPop =
                pops || progress.offsets.keySet().stream().noneMatch(queue -> queue.topic.equals(group.retryTopic()));
        gaps.forEach(mayPop ? report::error : report::note);
    }

    private void findIn(ReviveLog log, ConsumerGroup group, Consumer<Blockage> lost, Consumer<Checkpoint> copied) {
        Map<String, Map<List<Object>, Long>> retriedByTopic = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (Checkpoint checkpoint : log.unacknowledged(group.name)) {
            Queue queue = checkpoint.queue;
            StoredMessage message = topic == null || group.mayHoldMessagesOf(topic, queue.topic)
                    ? cluster.store.messageAt(queue, checkpoint.offset)
                    : null;
            if (message != null && hasFailed(checkpoint, message, group) && seen.add(message.place())) {
                Map<List<Object>, Long> retried =
                        retriedByTopic.computeIfAbsent(queue.topic, name -> retriedFrom(queue, group));
                if (retried.getOrDefault(identity(message), 0L) > message.envelope.logPosition()) {
                    copied.accept(checkpoint);
                } else {
                    lost.accept(new Blockage(group.name, message, Cause.SIZE, true, null, checkpoint));
                }
            }
        }
    }

    /** Brokers before 5.3.1 do not log a failure as one, but there the message's size tells. */
    private boolean hasFailed(Checkpoint checkpoint, StoredMessage message, ConsumerGroup group) {
        if (checkpoint.failures > 0) {
            return message.isOversized();
        }
        return message.cannotBePutBack()
                && later(checkpoint.queue.broker).unacknowledged(group.name).stream()
                        .anyMatch(still -> still.queue.equals(checkpoint.queue) && still.offset == checkpoint.offset);
    }

    private ReviveLog later(Broker broker) {
        return laterLogs.computeIfAbsent(broker.name, name -> {
            cluster.remoting.pause(ACKNOWLEDGEMENT_LAG);
            return new ReviveLog(cluster, broker);
        });
    }

    /** Returns where each retry was last stored. */
    private Map<List<Object>, Long> retriedFrom(Queue queue, ConsumerGroup group) {
        Set<String> retryTopics = new LinkedHashSet<>(group.popRetryTopics(queue.topic));
        retryTopics.add(group.retryTopic());
        Map<List<Object>, Long> newest = new HashMap<>();
        for (String retryTopic : retryTopics) {
            for (Queue retries : cluster.queuesOn(queue.broker, retryTopic)) {
                cluster.store.readNewest(
                        retries,
                        ReviveLog.NEWEST_READ,
                        retry -> newest.merge(identity(retry), retry.envelope.logPosition(), Math::max));
            }
        }
        return newest;
    }

    /** An id alone is not enough: a resend that copies the properties keeps it. */
    private static List<Object> identity(StoredMessage message) {
        return Arrays.asList(
                message.properties.getOrDefault(
                        "UNIQ_KEY", message.properties.getOrDefault("ORIGIN_MESSAGE_ID", message.envelope.offsetId)),
                message.envelope.bornTimestamp,
                Arrays.hashCode(message.body()));
    }
}
