package dev.hopbound.cli.stuck;

import static java.util.Objects.requireNonNull;

import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.Connections;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.Holding;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.stuck.Blockage.Cause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the queues of one group that do not move: {@link #begin}, a pause, then {@link #finish}. In between it keeps only
 * two numbers for each queue that has work to do, so that a scan can watch all groups at once.
 */
public final class StuckFinder {
    /** How far to read for the message that a group stands at, past those that it filters out. */
    private static final int MAX_FILTERED = 50_000;

    private static final int STEP = 32;

    public final ConsumerGroup group;

    private final Cluster cluster;
    private final @Nullable String topic;
    private final Report report;
    private final Map<Queue, Long> positions = new TreeMap<>();
    private final Map<Queue, Long> ends = new HashMap<>();

    public StuckFinder(ConsumerGroup group, @Nullable String topic, Report report) {
        this.cluster = group.cluster;
        this.group = group;
        this.topic = topic;
        this.report = report;
    }

    public Progress look() {
        return look(clientId -> true, false);
    }

    public Progress look(Predicate<String> consumers, boolean withThreads) {
        return new Progress(group, topic, consumers, withThreads);
    }

    /** Like {@link #look}, for a group that the user named. It fails if the brokers know nothing of it. */
    public Progress lookAtNamed() {
        Progress progress = look();
        boolean known =
                progress.offsets.keySet().stream().anyMatch(queue -> topic == null || topic.equals(queue.topic));
        if (!known && progress.failures.isEmpty()) {
            throw new UnusableInputException("The group " + group.name + " has no committed offset"
                    + (topic == null ? "" : " in the topic " + topic)
                    + ". Check the name; a broadcasting group keeps its offsets to itself.");
        }
        return progress;
    }

    /** Notes where the group stands in those of the wanted queues that have work to do, and returns how many they are. */
    public int begin(Progress progress, Predicate<Queue> wanted) {
        progress.failures.forEach(report::error);
        progress.unasked.forEach(report::note);
        progress.offsets.forEach((queue, offsets) -> {
            long position = requireNonNull(progress.positionIn(queue));
            Holding holding = progress.holdingIn(queue);
            if (wanted.test(queue) && (position < offsets.end || (holding != null && holding.count > 0))) {
                positions.put(queue, position);
                ends.put(queue, offsets.end);
            }
        });
        return positions.size();
    }

    public boolean isWatching() {
        return !positions.isEmpty();
    }

    /** Gives what blocks each queue in which the group still stands where it stood. */
    public void finish(Progress later, Consumer<Blockage> found) {
        later.failures.forEach(report::error);
        positions.forEach((queue, position) -> {
            Long now = later.positionIn(queue);
            if (now == null) {
                report.error("Whether the group " + group.name + " moves in " + queue + " is unknown.");
            } else if (now.equals(position)) {
                report.attempt("Topic " + queue.topic, () -> {
                    Blockage blockage = blockageAt(queue, position, later);
                    if (blockage != null && concerns(blockage.message)) {
                        found.accept(blockage);
                    } else if (blockage != null) {
                        reportForeign(blockage.message);
                    }
                });
            }
        });
    }

    private @Nullable Blockage blockageAt(Queue queue, long position, Progress progress) {
        Connections connections = progress.connectionsTo(queue.broker);
        Holding holding = progress.holdingIn(queue);
        if (holding != null && holding.count > 0) {
            return heldBy(holding, queue, requireNonNull(progress.offsets.get(queue)).committed, connections);
        }
        List<StoredMessage> next = taken(queue, position, requireNonNull(ends.get(queue)), 1, connections);
        if (next.isEmpty() || (holding != null && hasNoUseFor(next.get(0), holding, position, connections))) {
            return null;
        }
        Cause cause = connections.subscribesTo(queue.topic) ? Cause.NOT_TAKEN : Cause.NO_CONSUMER;
        return new Blockage(group.name, next.get(0), cause, next.get(0).isOversized(), holding, null);
    }

    /**
     * Returns whether an idle consumer is right to pass over the message: it filters by SQL, or began at the end of the
     * queue.
     */
    private static boolean hasNoUseFor(StoredMessage message, Holding holding, long position, Connections connections) {
        return connections.filtersBySql(message.queue.topic)
                || (position == 0
                        && holding.commitOffset < 0
                        && message.envelope.storeTimestamp < holding.consumer.startedAt);
    }

    private Blockage heldBy(Holding holding, Queue queue, long committed, Connections connections) {
        // An orderly listener fails its whole list for one member, so any of them may be the large one. A concurrent
        // consumer sends the other members back, and holds only those that the broker refuses.
        long listSize = holding.consumer.ordered ? holding.consumer.listSize : 1;
        boolean membersUnknown = listSize > 1 && connections.filtersBySql(queue.topic);
        List<StoredMessage> list =
                taken(queue, holding.first, holding.last + 1, membersUnknown ? Long.MAX_VALUE : listSize, connections);
        if (list.isEmpty()) {
            throw new UnusableInputException("The consumer " + holding.consumer.clientId + " stays at offset "
                    + holding.first + " of queue " + queue.id + ", which the broker no longer has. Do not restart it"
                    + " before you have the message from its log.");
        }
        Optional<StoredMessage> large = list.stream()
                .filter(member -> holding.consumer.ordered ? member.isOversized() : member.mayNotFitRetryOf(group.name))
                .findFirst();
        StoredMessage message = large.orElse(list.get(0));
        Cause cause =
                committed > message.offset ? Cause.MOVED : large.isPresent() ? Cause.SIZE_OR_LISTENER : Cause.LISTENER;
        return new Blockage(group.name, message, cause, large.isPresent(), holding, null);
    }

    /** Returns the first messages of a range that the group's tags let through. */
    private List<StoredMessage> taken(Queue queue, long from, long end, long count, Connections connections) {
        List<StoredMessage> taken = new ArrayList<>();
        // A consumer whose offset has expired goes on with the first message that is left.
        long first = Math.max(from, cluster.store.firstOffset(queue));
        long start = cluster.store.indexAtOrBefore(queue, first);
        long stop = Math.min(end, cluster.store.endOffset(queue));
        for (long at = start; at < stop && taken.size() < count; at += STEP) {
            if (at - start > MAX_FILTERED) {
                throw new UnusableInputException(Report.format(
                        "The group %s stays before more than %,d messages that it filters out.",
                        group.name, MAX_FILTERED));
            }
            cluster.store.read(queue, at, Math.min(stop, at + STEP), message -> {
                if (message.offset >= first && taken.size() < count && !connections.filtersOut(message)) {
                    taken.add(message.withoutBody());
                }
            });
        }
        return taken;
    }

    /** Returns whether a message is of the topic that was asked for. A group's retry topic mixes those of all its topics. */
    public boolean concerns(StoredMessage message) {
        String original = message.properties.get("RETRY_TOPIC");
        return topic == null
                || original == null
                || topic.equals(message.queue.topic)
                || !message.queue.topic.equals(group.retryTopic())
                || topic.equals(original)
                // A client may leave out the namespace.
                || topic.endsWith("%" + original);
    }

    private void reportForeign(StoredMessage message) {
        report.error("The group stands at a retry of the topic "
                + Terminal.shorten(message.properties.getOrDefault("RETRY_TOPIC", "")) + " in " + message.place()
                + ", so whether a retry behind it is stuck was not judged. Run this without --topic.");
    }
}
