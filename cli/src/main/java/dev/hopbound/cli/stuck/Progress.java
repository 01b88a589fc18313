package dev.hopbound.cli.stuck;

import dev.hopbound.cli.cluster.Broker;
import dev.hopbound.cli.cluster.Connections;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.ConsumerState;
import dev.hopbound.cli.cluster.Holding;
import dev.hopbound.cli.cluster.Offsets;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.output.UnusableInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How far a group has got, by its brokers' account and then by its running consumers'. */
public final class Progress {
    /** Lacks the queues of any broker that did not answer. */
    public final SortedMap<Queue, Offsets> offsets = new TreeMap<>();

    /** Why a broker could not be asked. */
    public final List<String> failures = new ArrayList<>();

    /** Why a consumer, or a broker's list of them, could not be asked. */
    final List<String> unasked = new ArrayList<>();

    private final List<ConsumerState> consumers = new ArrayList<>();
    private final Map<String, Connections> connections = new HashMap<>();

    /** Asks the consumers whose ids the predicate accepts. A thread dump stops a consumer's JVM for a moment. */
    Progress(ConsumerGroup group, @Nullable String topic, Predicate<String> wanted, boolean withThreads) {
        Map<String, Broker> reachedBy = new TreeMap<>();
        for (Broker broker : group.cluster.brokers()) {
            try {
                offsets.putAll(group.offsets(broker));
                connections.put(broker.name, group.connections(broker));
                addUncommittedTopics(group, broker);
                connectionsTo(broker).answering().forEach(clientId -> reachedBy.putIfAbsent(clientId, broker));
            } catch (UnusableInputException e) {
                offsets.keySet().removeIf(queue -> queue.broker.name.equals(broker.name));
                failures.add("Broker " + broker.name + ": " + e.getMessage());
            }
        }
        offsets.keySet().removeIf(queue -> topic != null && !group.mayHoldMessagesOf(topic, queue.topic));
        reachedBy.keySet().removeIf(wanted.negate());
        reachedBy.forEach((clientId, broker) -> {
            try {
                consumers.add(group.stateOf(clientId, broker, withThreads));
            } catch (UnusableInputException e) {
                unasked.add("The consumer " + clientId + " could not be asked: " + e.getMessage());
            }
        });
    }

    /** A group whose listener hangs on the first message of a topic may have committed nothing in it. */
    private void addUncommittedTopics(ConsumerGroup group, Broker broker) {
        Connections connected = connectionsTo(broker);
        for (String topic : connected.topics) {
            if (!connected.broadcasting
                    && !topic.equals(group.retryTopic())
                    && !offsets.containsKey(new Queue(topic, broker, 0))) {
                offsets.putAll(group.offsets(broker, topic));
            }
        }
    }

    public Connections connectionsTo(Broker broker) {
        return connections.getOrDefault(broker.name, Connections.NONE);
    }

    public boolean isRunning() {
        return connections.values().stream().anyMatch(Connections::isRunning);
    }

    /** Returns what the queue's consumer holds. While a queue changes hands, that is the one that is further behind. */
    public @Nullable Holding holdingIn(Queue queue) {
        return consumers.stream()
                .map(consumer -> consumer.holdingIn(queue))
                .filter(Objects::nonNull)
                .min(Comparator.comparingLong(holding -> holding.count > 0 ? holding.first : Long.MAX_VALUE))
                .orElse(null);
    }

    /**
     * Returns the oldest offset that the group has not finished, or null if its broker did not answer. A consumer knows
     * better than the broker, which hears of it late, and whose offset may stand before messages that are filtered out.
     */
    public @Nullable Long positionIn(Queue queue) {
        Offsets known = offsets.get(queue);
        Holding holding = holdingIn(queue);
        if (known == null) {
            return null;
        }
        if (holding != null && holding.count > 0) {
            return holding.first;
        }
        return holding == null || holding.commitOffset < 0 ? known.committed : holding.commitOffset;
    }

    /** Returns whether every consumer answered, and they hold queues as only those that pull do. */
    boolean consumersOnlyPull() {
        return unasked.isEmpty() && !anyConsumerPops() && consumers.stream().anyMatch(ConsumerState::pulls);
    }

    boolean anyConsumerPops() {
        return consumers.stream().anyMatch(ConsumerState::pops);
    }
}
