package dev.hopbound.cli.rescue;

import dev.hopbound.cli.cluster.Checkpoint;
import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.GroupWriter;
import dev.hopbound.cli.cluster.Offsets;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.QueueLock;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.rescue.Plan.Move;
import dev.hopbound.cli.rescue.Plan.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The writes of a rescue. Each first looks whether another run has made it, under a lock, so each is made once. */
final class Steps {
    /** A broker shows a message in its queue a moment after it has stored it. */
    private static final int LOOKS_FOR_COPY = 100;

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);
    private static final int PAGE = 256;

    private final Cluster cluster;
    private final ConsumerGroup group;
    private final GroupWriter writer;
    private final Path saveDir;
    private final Consumer<String> done;

    Steps(Cluster cluster, ConsumerGroup group, Path saveDir, Consumer<String> done) {
        this.cluster = cluster;
        this.group = group;
        this.writer = new GroupWriter(cluster, group);
        this.saveDir = saveDir;
        this.done = done;
    }

    /** Returns once each of the plan's messages is saved, and its copy has been read from the retry topic. */
    void copy(Plan plan) {
        copyWhile(() -> true, plan);
    }

    /** Like {@link #copy}, but asks right before each send whether it is still wanted. Returns whether all were. */
    boolean copyWhile(BooleanSupplier wanted, Plan plan) {
        Queue retries = new Queue(plan.retryTopic, plan.stuck.queue.broker, 0);
        QueueLock lock = new QueueLock(cluster, group, plan.stuck.queue);
        // The long search comes before the lock, which would expire in it.
        long searched = cluster.store.endOffset(retries);
        Set<Copy> stored = storedBefore(searched, retries, plan);
        for (Copy copy : plan.copies) {
            StoredMessage original = read(copy);
            Path file = Originals.save(original, saveDir);
            plan.savedFiles.add(file);
            done.accept("Saved " + original.place() + " as " + file);
            if (!stored.contains(copy) && !wanted.getAsBoolean()) {
                return false;
            }
            lock.run(done, () -> {
                if (stored.contains(copy) || isStoredSince(searched, retries, copy, original)) {
                    plan.copiesFound++;
                    done.accept("Found an earlier copy in " + retries.topic);
                } else {
                    send(copy, original, retries);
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

    /** Reads the retries from the newest back, as far as those that are older than the plan's messages. */
    private Set<Copy> storedBefore(long end, Queue retries, Plan plan) {
        Set<Copy> stored = new HashSet<>();
        long oldest = plan.copies.get(0).original.envelope.logPosition();
        long first = end == 0 ? 0 : cluster.store.firstOffset(retries);
        AtomicBoolean farEnough = new AtomicBoolean();
        for (long to = end; to > first && !farEnough.get(); to -= PAGE) {
            cluster.store.read(retries, Math.max(first, to - PAGE), to, retry -> {
                farEnough.compareAndSet(false, retry.envelope.logPosition() <= oldest);
                plan.copies.stream()
                        .filter(copy -> copy.original.envelope.bornTimestamp == retry.envelope.bornTimestamp
                                && copy.isStoredAs(retry, read(copy).body()))
                        .forEach(stored::add);
            });
        }
        return stored;
    }

    private boolean isStoredSince(long from, Queue retries, Copy copy, StoredMessage original) {
        AtomicBoolean found = new AtomicBoolean();
        byte[] body = original.body();
        long end = cluster.store.endOffset(retries);
        // On 5.0.0 and 5.1.0 a queue's first message comes after the offsets that refused ones have used up.
        long start = end > from ? Math.max(from, cluster.store.firstOffset(retries)) : end;
        cluster.store.read(retries, start, end, retry -> found.compareAndSet(false, copy.isStoredAs(retry, body)));
        return found.get();
    }

    private void send(Copy copy, StoredMessage original, Queue retries) {
        long from = cluster.store.endOffset(retries);
        writer.send(retries, copy.properties, original.body(), original.envelope, copy.sysFlag());
        done.accept("Sent a copy to " + retries.topic);
        for (int look = 1; !isStoredSince(from, retries, copy, original); look++) {
            if (look == LOOKS_FOR_COPY) {
                throw new UnusableInputException(
                        "The broker took the copy, but it is not in " + retries.topic + " as sent, so"
                                + " the offset stays. If ordered consumers held a queue within the last minute, it went to the"
                                + " group's dead letters: wait, and run this again.");
            }
            cluster.remoting.pause(BETWEEN_LOOKS);
        }
        done.accept("Read the copy back");
    }

    void acknowledge(Checkpoint checkpoint) {
        writer.acknowledge(checkpoint);
        done.accept("Acknowledged the popped original in " + checkpoint.queue + ", offset " + checkpoint.offset);
    }

    /** RocketMQ has no compare-and-set for an offset, so the last look comes right before the write. */
    void move(Plan plan) {
        Queue queue = plan.stuck.queue;
        plan.lastPassed = plan.move == Move.WHILE_RUNNING ? lastPassed(plan) : null;
        new QueueLock(cluster, group, queue).run(done, () -> {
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
            done.accept("Moved the offset of " + queue + " to " + plan.newOffset);
        }
    }

    /**
     * Makes a move again that was undone, if that is safe. What was finished or copied stays so, unless the
     * broker has crashed and lost the end of its log, so the copies and the last message passed must still be there.
     */
    void moveAgain(Plan plan) {
        Queue queue = plan.stuck.queue;
        Queue retries = new Queue(plan.retryTopic, queue.broker, 0);
        StoredMessage.Envelope before = plan.lastPassed;
        StoredMessage.Envelope last = lastPassed(plan);
        if (before == null
                || last == null
                || last.storeTimestamp != before.storeTimestamp
                || !last.offsetId.equals(before.offsetId)
                || !storedBefore(cluster.store.endOffset(retries), retries, plan)
                        .containsAll(plan.copies)) {
            return;
        }
        new QueueLock(cluster, group, queue).run(done, () -> {
            long now = committed(queue);
            if (now >= plan.oldOffset && now <= plan.lastCopiedOffset()) {
                writer.moveRunning(queue, plan.newOffset);
                plan.movesRepeated++;
                // The consumer has started over.
                plan.repeats = Math.max(plan.end, plan.newOffset) - plan.oldOffset;
                plan.countArrivals(cluster.store.endOffset(queue));
                done.accept("Moved the offset of " + queue + " to " + plan.newOffset + " again, as it had gone back");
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
