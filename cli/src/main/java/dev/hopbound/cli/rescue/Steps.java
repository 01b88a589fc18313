package dev.hopbound.cli.rescue;

import dev.hopbound.cli.cluster.Checkpoint;
import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.GroupWriter;
import dev.hopbound.cli.cluster.Offsets;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.QueueLock;
import dev.hopbound.cli.cluster.RetryQueue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.rescue.Plan.Move;
import dev.hopbound.cli.rescue.Plan.Outcome;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The writes of a rescue. Each first looks whether another run has made it, under a lock, so each is made once. */
final class Steps {
    private final Cluster cluster;
    private final ConsumerGroup group;
    private final GroupWriter writer;
    private final Path saveDir;
    private final Report report;

    Steps(ConsumerGroup group, Path saveDir, Report report) {
        this.cluster = group.cluster;
        this.group = group;
        this.writer = new GroupWriter(group);
        this.saveDir = saveDir;
        this.report = report;
    }

    /** Returns once each of the plan's messages is saved, and its copy has been read from the retry topic. */
    void copy(Plan plan) {
        copyWhile(() -> true, plan);
    }

    /** Like {@link #copy}, but asks right before each send whether it is still wanted. Returns whether all were. */
    boolean copyWhile(BooleanSupplier wanted, Plan plan) {
        RetryQueue retries = retriesOf(plan);
        QueueLock lock = new QueueLock(group, plan.stuck.queue);
        // The long search comes before the lock, which would expire in it.
        Set<Copy> stored = new HashSet<>();
        long searched = search(plan, stored);
        for (Copy copy : plan.copies) {
            StoredMessage original = read(copy);
            Path file = Originals.save(original, saveDir);
            plan.savedFiles.add(file.toString());
            report.step("Saved " + original.place() + " as " + file);
            if (!stored.contains(copy) && !wanted.getAsBoolean()) {
                return false;
            }
            byte[] body = original.body();
            Predicate<StoredMessage> isCopy = retry -> copy.isStoredAs(retry, body);
            lock.run(report, () -> {
                if (stored.contains(copy) || retries.holdsSince(searched, isCopy)) {
                    plan.copiesFound++;
                    report.step("Found an earlier copy in " + plan.retryTopic);
                } else {
                    retries.send(
                            original,
                            copy.properties,
                            original.envelope.reconsumeTimes,
                            isCopy,
                            () -> report.step("Sent a copy to " + plan.retryTopic));
                    report.step("Read the copy back");
                    plan.copiesSent++;
                }
            });
        }
        return true;
    }

    private StoredMessage read(Copy copy) {
        StoredMessage original = cluster.store.messageAt(copy.original.queue, copy.original.offset);
        if (original == null || !original.envelope.offsetId.equals(copy.original.envelope.offsetId)) {
            throw new UnusableInputException(
                    "The broker no longer has the message at offset " + copy.original.offset + ".");
        }
        return original;
    }

    private RetryQueue retriesOf(Plan plan) {
        return new RetryQueue(group, plan.retryTopic, plan.stuck.queue.broker);
    }

    /** Adds those of the plan's copies that are stored, and returns the offset up to which it has looked. */
    private long search(Plan plan, Set<Copy> stored) {
        return retriesOf(plan)
                .readBackTo(
                        plan.copies.get(0).original,
                        retry -> plan.copies.stream()
                                .filter(copy -> copy.original.envelope.bornTimestamp == retry.envelope.bornTimestamp
                                        && copy.isStoredAs(retry, read(copy).body()))
                                .forEach(stored::add));
    }

    private boolean allAreStored(Plan plan) {
        Set<Copy> stored = new HashSet<>();
        search(plan, stored);
        return stored.containsAll(plan.copies);
    }

    void acknowledge(Checkpoint checkpoint) {
        writer.acknowledge(checkpoint);
        report.step("Acknowledged the popped original in " + checkpoint.queue + ", offset " + checkpoint.offset);
    }

    /** RocketMQ has no compare-and-set for an offset, so the last look comes right before the write. */
    void move(Plan plan) {
        Queue queue = plan.stuck.queue;
        plan.lastPassed = plan.move == Move.WHILE_RUNNING ? lastPassed(plan) : null;
        new QueueLock(group, queue).run(report, () -> {
            if (plan.move == Move.WHILE_STOPPED
                    && group.connections(queue.broker).isRunning()) {
                throw new UnusableInputException(
                        "A consumer has started, and would overwrite the offset. Run this again.");
            }
            long now = committed(queue);
            if (now < plan.oldOffset) {
                throw new UnusableInputException(
                        "The group's offset has gone back to " + now + ", so it was left there.");
            }
            if (now > plan.lastCopiedOffset()) {
                plan.move = Move.DONE;
                plan.newOffset = now;
            } else if (plan.move == Move.WHILE_RUNNING) {
                writer.moveRunning(queue, plan.newOffset);
                plan.countArrivals(cluster.store.endOffset(queue));
            } else {
                writer.moveStopped(queue, plan.newOffset);
            }
            plan.outcome = Outcome.MOVED;
        });
        if (plan.movesOffset()) {
            report.step("Moved the offset of " + queue + " to " + plan.newOffset);
        }
    }

    /**
     * Makes a move again that was undone, if that is safe. What was finished or copied stays so, unless the
     * broker has crashed and lost the end of its log, so the copies and the last message passed must still be there.
     */
    void moveAgain(Plan plan) {
        Queue queue = plan.stuck.queue;
        StoredMessage.Envelope before = plan.lastPassed;
        StoredMessage.Envelope last = lastPassed(plan);
        if (before == null
                || last == null
                || last.storeTimestamp != before.storeTimestamp
                || !last.offsetId.equals(before.offsetId)
                || !allAreStored(plan)) {
            return;
        }
        new QueueLock(group, queue).run(report, () -> {
            long now = committed(queue);
            if (now >= plan.oldOffset && now <= plan.lastCopiedOffset()) {
                writer.moveRunning(queue, plan.newOffset);
                plan.movesRepeated++;
                // The consumer has started over.
                plan.repeats = Math.max(plan.end, plan.newOffset) - plan.oldOffset;
                plan.countArrivals(cluster.store.endOffset(queue));
                report.step("Moved the offset of " + queue + " to " + plan.newOffset + " again, as it had gone back");
            }
        });
    }

    private StoredMessage.@Nullable Envelope lastPassed(Plan plan) {
        StoredMessage last = cluster.store.messageAt(plan.stuck.queue, plan.newOffset - 1);
        return last == null ? null : last.envelope;
    }

    long committed(Queue queue) {
        Offsets offsets = group.offsets(queue.broker, queue.topic).get(queue);
        if (offsets == null) {
            throw new UnusableInputException("The group no longer has an offset in " + queue + ".");
        }
        return offsets.committed;
    }
}
