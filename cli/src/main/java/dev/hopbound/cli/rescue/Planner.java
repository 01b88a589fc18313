package dev.hopbound.cli.rescue;

import dev.hopbound.cli.cluster.Broker;
import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.Connections;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.ConsumerState;
import dev.hopbound.cli.cluster.Holding;
import dev.hopbound.cli.cluster.Offsets;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.rescue.Plan.Move;
import dev.hopbound.cli.rescue.Plan.Outcome;
import dev.hopbound.cli.stuck.Blockage;
import dev.hopbound.cli.stuck.Evidence;
import dev.hopbound.cli.stuck.Progress;
import dev.hopbound.cli.stuck.StuckFinder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out how a stuck message can be rescued, or why not. It only reads. */
final class Planner {
    /** How far past the new offset to look for messages on which the group may stick next. */
    private static final int LOOKAHEAD = 2_048;

    private final Cluster cluster;
    private final ConsumerGroup group;
    private final StuckFinder finder;
    private final Judge judge;
    private final Consent consent;
    private final Report report;

    Planner(StuckFinder finder, Judge judge, Consent consent, Report report) {
        this.cluster = finder.group.cluster;
        this.group = finder.group;
        this.finder = finder;
        this.judge = judge;
        this.consent = consent;
        this.report = report;
    }

    /** The evidence is null unless a push consumer holds an oversized message of the queue. */
    Plan plan(Blockage blockage, @Nullable Evidence evidence, Progress progress) {
        Plan plan = new Plan(blockage.message);
        plan.evidence = evidence;
        plan.checkpoint = blockage.checkpoint;
        Broker broker = plan.stuck.queue.broker;
        if (!blockage.oversized) {
            plan.refuse(
                    blockage.explanation() + " A rescue leaves it alone."
                            + (blockage.holding == null
                                    ? ""
                                    : " The consumer is " + blockage.holding.consumer.clientId + "."),
                    Remedy.NONE);
        } else if (!broker.master) {
            plan.refuse(
                    "The master of " + broker.name + " is down, and a replica takes no messages.",
                    Remedy.again("once the master of " + broker.name + " is back"));
        } else if (!report.attempt("Topic " + plan.stuck.queue.topic, () -> fillIn(plan, progress))) {
            plan.outcome = Outcome.FAILED;
        }
        return plan;
    }

    private void fillIn(Plan plan, Progress progress) {
        Queue queue = plan.stuck.queue;
        Connections connections = progress.connectionsTo(queue.broker);
        Offsets offsets = progress.offsets.get(queue);
        Evidence evidence = plan.evidence;
        if (plan.checkpoint != null) {
            copy(plan, plan.stuck);
            choosePopRetryTopic(plan, progress);
            check(plan, "");
        } else if (evidence == null) {
            refuseUnheld(plan, connections);
        } else if (offsets == null) {
            plan.fail("The broker stopped answering. Run this again.");
        } else if (evidence.passed) {
            plan.outcome = Outcome.PASSED;
        } else if (offsets.committed > plan.stuck.offset) {
            plan.move = Move.DONE;
            plan.consumersRun = true;
            plan.newOffset = offsets.committed;
            plan.outcome = Outcome.MOVED;
            plan.awaitRestartOf(evidence.latest.consumer.clientId);
        } else {
            planMove(plan, evidence, offsets, progress);
        }
    }

    private void refuseUnheld(Plan plan, Connections connections) {
        if (!connections.isRunning()) {
            plan.refuse(
                    "No consumer is connected, and only a running one can tell what the group has finished, which messages"
                            + " it takes, and whether it would get the copy. Start its consumers, wait until they stick, and run this again."
                            + " They repeat what they had finished behind this message, as on any start.",
                    Remedy.again("once you have started the group's consumers, and they stick"));
        } else if (!connections.subscribesTo(group.retryTopic())) {
            plan.refuse(
                    "The group does not read " + group.retryTopic()
                            + ", as pull consumers do not, so it would never get the copy.",
                    Remedy.NONE);
        } else {
            plan.refuse(
                    "No consumer that answered holds the message, so it is not known to have failed. See that one reads this"
                            + " queue, and run this again.",
                    Remedy.again("once a consumer reads " + plan.stuck.queue));
        }
    }

    private void planMove(Plan plan, Evidence evidence, Offsets offsets, Progress progress) {
        Queue queue = plan.stuck.queue;
        Connections connections = progress.connectionsTo(queue.broker);
        ConsumerState consumer = evidence.latest.consumer;
        if (cluster.store.indexAtOrBefore(queue, offsets.end) != offsets.end) {
            plan.refuse(
                    "The offsets in this queue's messages are ahead of their places, as after refused sends on RocketMQ"
                            + " 5.0.0 and 5.1.0, so no offset is safe to move to. Use the broker plug-in, or a consumer's hooks.",
                    Remedy.NONE);
            return;
        }
        if (!evidence.firstHasFailed && !evidence.hidesThreads) {
            plan.refuse(
                    whyNotKnownToFail(evidence.latest),
                    Remedy.again("once the listener has returned, or you have restarted " + consumer.clientId));
            return;
        }
        // Orderly consumers must be stopped: while a group locks queues, the broker dead-letters what is sent to its
        // retry topic.
        plan.consumersRun = cluster.abilitiesOf(queue.broker).movesRunningGroups && !consumer.ordered;
        plan.move = plan.consumersRun ? Move.WHILE_RUNNING : Move.WHILE_STOPPED;
        plan.oldOffset = offsets.committed;
        plan.end = offsets.end;
        plan.ordered = consumer.ordered;
        String whyRepeats = "";
        if (consumer.ordered) {
            // It has finished nothing behind the stuck message, nor the members of its list before it.
            copyRange(plan, evidence.latest.first, connections);
        } else {
            whyRepeats = cover(plan, evidence, connections);
        }
        cluster.store.read(queue, plan.newOffset, Math.min(offsets.end, plan.newOffset + LOOKAHEAD), next -> {
            plan.oversizedFurtherOn += next.mayNotFitRetryOf(group.name) && !connections.filtersOut(next) ? 1 : 0;
        });
        requireRetriesRead(plan, progress);
        check(plan, whyRepeats);
    }

    /** A thread dump does not show which message a busy thread has, so any that is held may be the slow one. */
    private static String whyNotKnownToFail(Holding holding) {
        String doubt = holding.count == 1
                ? " was not seen to fail on it."
                : Report.format(
                        " holds %,d messages, from offset %d to %d, and its listener may be at work on any of them.",
                        holding.count, holding.first, holding.last);
        return "The message may only be slow: " + holding.consumer.clientId + doubt
                + " Wait, and run this again. If the listener hangs, restart that consumer, which then repeats what it has"
                + " finished behind this message.";
    }

    /**
     * Chooses the copies and the new offset for a concurrent consumer. Returns the words for a refusal, in case the
     * plan has repeats: why it has, and how to avoid them.
     */
    private String cover(Plan plan, Evidence evidence, Connections connections) {
        Holding failed = evidence.failed;
        List<StoredMessage> held =
                failed == null ? Collections.emptyList() : candidates(plan.stuck.queue, failed, connections);
        boolean covers = failed != null
                && held.size() >= failed.count
                && held.get(held.size() - 1).offset == failed.last
                && (held.size() == failed.count || !connections.filtersBySql(plan.stuck.queue.topic));
        plan.followsTraffic = !evidence.isStalled();
        if (failed == null || !covers) {
            copyRange(plan, plan.stuck.offset, connections);
            plan.repeats = plan.end - plan.stuck.offset - (evidence.firstHasFailed ? 1 : 0);
            return evidence.firstHasFailed
                    ? "The consumer was never seen to hold only stuck messages, so what it has finished is unknown. Let it"
                            + " catch up, or pause the senders, and run this again."
                    : "The consumer shows no threads, so the message may only be slow. Pause the senders, and run this again.";
        }
        held.forEach(message -> copy(plan, message));
        plan.covered = failed;
        plan.end = evidence.goal;
        plan.newOffset = Math.max(evidence.finishedBefore, held.get(held.size() - 1).recordEnd);
        plan.repeats = held.size() - failed.count + evidence.unproved();
        if (held.size() > failed.count) {
            return Report.format(
                    "The consumer holds %,d of %,d oversized messages, and does not say which. The broker plug-in needs no such knowledge.",
                    failed.count, held.size());
        }
        return failed.stopsPulling()
                ? "The consumer has stopped pulling, and the broker does not tell where. The broker plug-in needs no such knowledge."
                : "It is unknown how far the consumer has got. Let it catch up, or pause the senders, and run this again.";
    }

    /** Returns the messages that a holding of failed ones can consist of: those that the broker may have refused. */
    private List<StoredMessage> candidates(Queue queue, Holding failed, Connections connections) {
        List<StoredMessage> found = new ArrayList<>();
        Consumer<StoredMessage> collect = message -> {
            if (message.mayNotFitRetryOf(group.name) && !connections.filtersOut(message)) {
                found.add(message.withoutBody());
            }
        };
        cluster.store.read(queue, failed.first, failed.count > 2 ? failed.last : failed.first + 1, collect);
        if (failed.count > 1) {
            cluster.store.read(queue, failed.last, failed.last + 1, collect);
        }
        return found;
    }

    /** Copies all that the group takes, up to the end of the stuck message's record: no offset stands inside a batch. */
    private void copyRange(Plan plan, long from, Connections connections) {
        plan.newOffset = plan.stuck.recordEnd;
        cluster.store.read(plan.stuck.queue, from, plan.newOffset, message -> {
            if (!connections.filtersOut(message)) {
                copy(plan, message);
            }
        });
        if (plan.copies.size() > 1 && connections.filtersBySql(plan.stuck.queue.topic)) {
            plan.refuse(
                    "Other messages would have to be copied with it, and the tool cannot apply the group's SQL filter"
                            + " to them. Use the broker plug-in, or a consumer's hooks.",
                    Remedy.NONE);
        }
    }

    private void copy(Plan plan, StoredMessage message) {
        plan.copies.add(new Copy(message, judge.library));
    }

    private void check(Plan plan, String whyRepeats) {
        new Fit(judge, consent.toCut).check(plan);
        if (plan.copies.stream().anyMatch(copy -> !finder.concerns(copy.original))) {
            plan.refuse(
                    "A retry of another topic is stuck in the same queue. Run this without --topic.",
                    Remedy.WHOLE_GROUP);
        }
        plan.ordered = plan.ordered
                || plan.copies.stream().anyMatch(copy -> copy.original.properties.containsKey("__SHARDINGKEY"))
                || group.isConfiguredOrdered(plan.stuck.queue.broker);
        consent.check(plan, whyRepeats);
    }

    /** A consumer that first meets its retry topic after the copy is in it may start behind the copy. */
    private void requireRetriesRead(Plan plan, Progress progress) {
        plan.retryTopic = group.retryTopic();
        Queue retries = new Queue(plan.retryTopic, plan.stuck.queue.broker, 0);
        if (!progress.connectionsTo(retries.broker).subscribesTo(plan.retryTopic)
                || !progress.offsets.containsKey(retries)) {
            plan.refuse(
                    "The group has no offset in " + plan.retryTopic + " on " + retries.broker.name
                            + ", so it may never get the copy. Let its consumers run for a minute, and run this again.",
                    Remedy.again("once the consumers have run for a minute"));
        }
    }

    /** A group that only pops reads no retry topic but the one in which the broker would have put the message. */
    private void choosePopRetryTopic(Plan plan, Progress progress) {
        Queue queue = plan.stuck.queue;
        if (!group.isPopRetryTopic(queue.topic)
                && progress.connectionsTo(queue.broker).subscribesTo(group.retryTopic())) {
            requireRetriesRead(plan, progress);
            return;
        }
        plan.retryTopic = group.popRetryTopics(queue.topic).stream()
                .filter(topic -> !cluster.queuesOn(queue.broker, topic).isEmpty())
                .findFirst()
                .orElse("");
        if (plan.retryTopic.contains("+") || cluster.abilitiesOf(queue.broker).hasPopRetryTopicsV2) {
            plan.refuse(
                    "With enableRetryTopicV2=true, the broker takes no send to the topic in which it retries popped"
                            + " messages. Use the broker plug-in: the broker's own next try then succeeds.",
                    Remedy.NONE);
        } else if (plan.retryTopic.isEmpty()) {
            plan.refuse(
                    "The name server does not list the group's pop retry topic yet. Run this again in a minute.",
                    Remedy.again("in a minute"));
        }
        // A group pops its retries with the filter that it has for the topic.
        Connections connections = progress.connectionsTo(queue.broker);
        boolean bySql = connections.topics.stream().anyMatch(connections::filtersBySql);
        plan.filteredOn = key -> bySql || key.equals("TAGS");
    }
}
