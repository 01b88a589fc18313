package dev.hopbound.cli.replay;

import dev.hopbound.cli.chain.ChainId;
import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.Route;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.output.Commands;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.replay.ReplayFacts.Outcome;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Goes through a group's dead letters, oldest first, and if told to hands over those that Hopbound parked. */
final class Replay {
    private final Cluster cluster;
    private final ConsumerGroup group;
    private final @Nullable String chain;
    private final boolean apply;
    private final Report report;
    private final Library library = new Library();
    private final Map<Queue, Handover> handovers = new HashMap<>();
    private final ReplayFacts facts;

    Replay(ConsumerGroup group, @Nullable String chain, boolean apply, Report report) {
        this.cluster = group.cluster;
        this.group = group;
        this.chain = chain == null ? null : ChainId.keyOf(chain);
        this.apply = apply;
        this.report = report;
        this.facts = new ReplayFacts(group.name, chain, apply, report);
    }

    ReplayFacts run() {
        String topic = ConsumerGroup.DEAD_LETTER_PREFIX + group.name;
        Route route = cluster.route(topic);
        if (route == null) {
            requireKnownGroup();
            return facts;
        }
        // Older brokers, such as 4.7, make the topic write-only.
        route.unreadable.forEach(part -> report.error("Topic " + topic + ": " + part + ", were not read."
                + " If its perm is the cause, run: mqadmin updateTopicPerm -n ADDR -c CLUSTER -t "
                + Commands.quoted(topic) + " -p 6"));
        route.readable.forEach(queue -> report.attempt("Broker " + queue.broker.name, () -> goThrough(queue)));
        return facts;
    }

    private void requireKnownGroup() {
        if (cluster.brokers().stream()
                .allMatch(broker -> group.offsets(broker).isEmpty()
                        && !group.connections(broker).isRunning())) {
            throw new UnusableInputException("The group " + group.name + " has no dead letters, offsets or consumers."
                    + " Check its name, which in a namespace is NAMESPACE%GROUP.");
        }
    }

    /** It stops at the end that the queue has now, as the copies of a chain that is still parked come back to it. */
    private void goThrough(Queue queue) {
        if (!queue.broker.master) {
            report.error("The master of " + queue.broker.name + " is down. Its replica may lack the newest letters.");
        }
        long end = cluster.store.endOffset(queue);
        long first = cluster.store.firstOffset(queue, end);
        report.step("Reading " + Report.count(end - first, "dead letter") + " on " + queue.broker.name);
        cluster.store.read(queue, first, end, this::take);
    }

    private void take(StoredMessage message) {
        if (!Letter.isParked(message)) {
            facts.notParked++;
            return;
        }
        if (chain != null && !ChainId.names(chain, message.properties, library)) {
            facts.ofOtherChains++;
            return;
        }
        Letter letter = new Letter(message);
        Handover handover = handovers.computeIfAbsent(message.queue, queue -> new Handover(group, letter, report));
        Outcome outcome = Outcome.FAILED;
        try {
            outcome = settle(letter, handover);
        } finally {
            facts.add(letter, ChainId.of(message.properties, library), outcome);
        }
    }

    private Outcome settle(Letter letter, Handover handover) {
        if (handover.wasMade(letter)) {
            return Outcome.REPLAYED_BEFORE;
        }
        if (handover.obstacle != null) {
            facts.obstacles.add(handover.obstacle);
            return Outcome.REFUSED;
        }
        if (!handover.consumersRun) {
            report.note("The group has no consumer running. It gets the copies when a push consumer starts.");
        }
        if (!apply) {
            return Outcome.PLANNED;
        }
        return handover.make(letter) ? Outcome.REPLAYED : Outcome.REPLAYED_BEFORE;
    }
}
