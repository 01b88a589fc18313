package dev.hopbound.cli.replay;

import dev.hopbound.cli.cluster.Connections;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.QueueLock;
import dev.hopbound.cli.cluster.RetryQueue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.output.Report;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Hands the group a copy of each parked letter of one queue. The copies in its retry queue are the only record of what
 * was handed over, so a run on any machine knows it.
 */
final class Handover {
    /** Why the group would not get a copy, with the remedy. */
    final @Nullable String obstacle;

    final boolean consumersRun;

    private final RetryQueue retries;
    private final QueueLock lock;
    private final Report report;
    private final Set<String> copied = new HashSet<>();
    private long searchedTo;

    /** Searches for earlier copies of {@code oldest} and of all later letters. */
    Handover(ConsumerGroup group, Letter oldest, Report report) {
        Queue letters = oldest.stored.queue;
        this.retries = new RetryQueue(group, group.retryTopic(), letters.broker);
        this.lock = new QueueLock(group, letters);
        this.report = report;
        Connections connections = group.connections(letters.broker);
        consumersRun = connections.isRunning();
        obstacle = obstacleTo(retries.queue, group, connections);
        // The long search comes before the lock, which would expire in it.
        searchedTo = retries.readBackTo(oldest.stored, this::note);
    }

    private static @Nullable String obstacleTo(Queue retries, ConsumerGroup group, Connections connections) {
        if (!retries.broker.master) {
            return "The master of " + retries.broker.name
                    + " is down, and a replica takes no messages. Run this again when it is back.";
        }
        if (connections.broadcasting || (connections.isRunning() && !connections.subscribesTo(retries.topic))) {
            return "The group's consumers do not read " + retries.topic
                    + ", as pull, gRPC and broadcasting ones do not,"
                    + " so they would never get a copy. Run the group with a push consumer, and run this again.";
        }
        // A consumer that first meets its retry topic after a copy is in it may start behind the copy.
        if (!group.offsets(retries.broker).containsKey(retries)) {
            return "The group has no offset in " + retries.topic + " on " + retries.broker.name
                    + ", so it may never get a copy. Let its consumers run for a minute, and run this again.";
        }
        if (group.cluster.abilitiesOf(retries.broker).marksOrderedGroups
                && connections.answering().stream()
                        .anyMatch(client -> group.stateOf(client, retries.broker, false).ordered)) {
            return "The group is ordered, and while it runs RocketMQ 5 puts a copy among its dead letters."
                    + " Stop its consumers, run this again, and then start them.";
        }
        return null;
    }

    boolean wasMade(Letter letter) {
        return copied.contains(letter.mark);
    }

    /** Returns false if another run has been quicker. */
    boolean make(Letter letter) {
        AtomicBoolean sent = new AtomicBoolean();
        lock.run(report, () -> {
            searchedTo = retries.readSince(searchedTo, this::note);
            if (!wasMade(letter)) {
                retries.send(
                        letter.stored,
                        letter.propertiesOfCopy(),
                        0,
                        retry -> letter.mark.equals(Letter.markOn(retry)),
                        () -> report.step("Sent a copy of " + letter.stored.place()));
                sent.set(true);
            }
        });
        return sent.get();
    }

    private void note(StoredMessage retry) {
        String mark = Letter.markOn(retry);
        if (mark != null) {
            copied.add(mark);
        }
    }
}
