package dev.hopbound.cli.stuck;

import dev.hopbound.cli.cluster.Holding;
import dev.hopbound.cli.cluster.Offsets;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.Threads;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What repeated looks at a stuck queue and its consumer prove. A consumer says only how many messages it holds, and the
 * first and the last. Two more things must be known before an offset may pass them: that they have failed and are not
 * just slow, and how far the consumer has received the queue. What it has received and does not hold is finished.
 */
public final class Evidence {
    /** Longer than a client waits after a failed pull, and than a broker takes to notice a message for a waiting one. */
    private static final Duration PULL_AT_REST = Duration.ofSeconds(6);

    /** In a longer gap between looks, a broker could restart or the queue change hands unseen. */
    private static final Duration MAX_GAP = Duration.ofSeconds(10);

    final Queue queue;

    /** What the consumer held at the last look at which it still had the first stuck message. */
    public Holding latest;

    /** The last holding that was known to consist of failed messages alone. */
    public @Nullable Holding failed;

    /** Every message before this offset is finished, or is one of {@link #failed}. */
    public long finishedBefore;

    /** The end of the queue when the looking began. */
    public long goal;

    public boolean firstHasFailed;
    public boolean hidesThreads;

    /** Whether messages have arrived since the looking began. */
    boolean hasTraffic;

    /** Whether the group has got past the first stuck message. */
    public boolean passed;

    private final Duration steadiness;
    private @Nullable Series series;

    /**
     * Starts from one look at the consumer. A holding of over two messages counts only once it has stayed the same for
     * {@code steadiness}.
     */
    public Evidence(Queue queue, Holding first, long end, Duration steadiness) {
        this.queue = queue;
        this.latest = first;
        this.goal = end;
        this.steadiness = steadiness;
    }

    void add(Progress progress, long nanos) {
        Offsets offsets = progress.offsets.get(queue);
        Holding holding = progress.holdingIn(queue);
        Long position = progress.positionIn(queue);
        passed = position != null && position > latest.first;
        if (offsets == null || holding == null || holding.count == 0 || holding.first != latest.first) {
            series = null;
            return;
        }
        if (series == null || !series.continuesWith(holding, nanos)) {
            series = new Series(holding, nanos);
        } else {
            series.add(offsets, holding, nanos);
        }
        latest = holding;
        hidesThreads |= holding.consumer.hidesThreads;
        hasTraffic |= offsets.end > goal;
    }

    /** Returns whether failed messages alone keep the consumer from pulling the queue, so that it must be restarted. */
    public boolean isStalled() {
        return failed != null && failed.stopsPulling();
    }

    boolean hasLostConsumer() {
        return series == null;
    }

    /** Returns whether a thread dump could still add something. */
    boolean needsThreads() {
        return series != null && !passed && !latest.consumer.ordered && !hidesThreads && series.needsThreads();
    }

    /** Returns whether more looks would change nothing about the messages that were there when the looking began. */
    public boolean isComplete() {
        if (latest.consumer.ordered) {
            return passed || firstHasFailed;
        }
        return passed || (failed != null && (finishedBefore >= goal || failed.stopsPulling()));
    }

    /** Has {@link #isComplete} wait for the messages up to here too. */
    public void extendTo(long offset) {
        goal = Math.max(goal, offset);
    }

    /** Returns how many of the messages that were there when the looking began may be finished, though that is unproved. */
    public long unproved() {
        long beyond = Math.max(0, goal - finishedBefore);
        if (failed == null || !failed.stopsPulling()) {
            return beyond;
        }
        return series != null && series.lastPullIsKnown ? 0 : Math.min(beyond, failed.consumer.pullSize - 1);
    }

    /**
     * An unbroken series of looks at one consumer. Each look asks the broker first, so its offsets are never newer than
     * the holding.
     */
    private final class Series {
        private Holding previous;
        private long previousAt;

        /** The consumer is known to have received every message before this offset. */
        private long receivedBefore;

        /** For a consumer that has stopped pulling, whether the broker's pull offset shows where. */
        private boolean lastPullIsKnown;

        /** What is held and lies before this offset has failed, and the broker has refused to take it back. */
        private long failedBefore;

        /** The threads that have been busy in every dump since the consumer held messages up to {@link #inQuestion}. */
        private @Nullable Set<String> neverIdle;

        private long inQuestion;

        /** Whether the listener returned between the last two looks, with one message in hand and none to come. */
        private boolean returnedAlone;

        private int orderlyCalls;

        /** The broker's pull offset, until later pulls have shown that its answer arrived. */
        private long claimedByBroker = Long.MAX_VALUE;

        private int pullsSinceClaim;

        /** The end of the queue when the present pull was first seen, if it began during this series. */
        private long endAtPull;

        private long pullSentBy;

        /** Whether no pull began between the last two looks. */
        private boolean pullStands;

        /**
         * Whether a thread dump, taken by {@link #pullSentBy}, has shown that the present pull is not waiting in the
         * client.
         */
        private boolean pullWasSent;

        /** The latest holding of failed messages, which has been the same since {@link #steadySince}. */
        private @Nullable Holding steady;

        private long steadySince;

        Series(Holding first, long nanos) {
            previous = first;
            previousAt = nanos;
        }

        boolean continuesWith(Holding holding, long nanos) {
            return holding.consumer.isSameAs(previous.consumer) && nanos - previousAt < MAX_GAP.toNanos();
        }

        boolean needsThreads() {
            boolean failureInDoubt = latest.last >= failedBefore && !isComplete();
            return failureInDoubt || (pullStands && !pullWasSent && endAtPull > receivedBefore);
        }

        void add(Offsets offsets, Holding holding, long nanos) {
            if (holding.consumer.ordered) {
                // The first call may be the message's first, and still under way.
                orderlyCalls += holding.lastConsume == previous.lastConsume ? 0 : 1;
                firstHasFailed |= orderlyCalls >= 2;
            } else {
                learnFromLoneMessage(offsets, holding);
                learnWhatIsReceived(offsets, holding, nanos);
                conclude(holding, nanos);
                // A consumer takes its thread dump after it has listed the holding, so the dump proves nothing until
                // the next look.
                learnFromThreads(holding.consumer.threads, nanos);
            }
            previous = holding;
            previousAt = nanos;
        }

        /** If the listener returned while there was nothing else to give it, it failed on this message. */
        private void learnFromLoneMessage(Offsets offsets, Holding holding) {
            // Whether a message arrived before the consumer answered shows only in the next look.
            if (returnedAlone && receivedBefore >= offsets.end) {
                failedBefore = Math.max(failedBefore, holding.first + 1);
            }
            returnedAlone = holding.count == 1
                    && previous.count == 1
                    && receivedBefore >= offsets.end
                    && holding.lastConsume != previous.lastConsume;
        }

        /** A slow message keeps one thread busy. Once each has been idle, what is still held has been tried and kept. */
        private void learnFromThreads(@Nullable Threads threads, long nanos) {
            if (threads == null) {
                return;
            }
            if (!pullWasSent && !threads.startingPull) {
                pullWasSent = true;
                pullSentBy = nanos;
            }
            if (neverIdle == null) {
                neverIdle = new HashSet<>(threads.busy);
                inQuestion = previous.last;
            }
            neverIdle.retainAll(threads.busy);
            if (neverIdle.isEmpty()) {
                failedBefore = Math.max(failedBefore, inQuestion + 1);
                neverIdle = null;
            }
        }

        private void learnWhatIsReceived(Offsets offsets, Holding holding, long nanos) {
            received(holding.last + 1);
            boolean newPull = holding.lastPull != previous.lastPull;
            pullStands = !newPull;
            if (holding.stopsPulling()) {
                // The pull that brought its last message was its last, so the broker's figure cannot be of a later one.
                lastPullIsKnown = previous.isSameAs(holding)
                        && offsets.pulled > holding.last
                        && offsets.pulled <= holding.last + holding.consumer.pullSize;
                received(lastPullIsKnown ? offsets.pulled : 0);
                claimedByBroker = Long.MAX_VALUE;
                endAtPull = 0;
                return;
            }
            // The broker's pull offset covers an answer that may be on its way, or lost. The answer has arrived once
            // two more pulls have begun and the offset has not gone back.
            if (offsets.pulled < claimedByBroker || pullsSinceClaim >= 2) {
                received(offsets.pulled < claimedByBroker ? 0 : claimedByBroker);
                claimedByBroker = offsets.pulled;
                pullsSinceClaim = 0;
            } else if (newPull) {
                pullsSinceClaim++;
            }
            // A broker keeps a pull waiting only at the end of the queue. An older pull may be on a dead connection.
            if (newPull) {
                endAtPull = offsets.end;
                pullWasSent = false;
            } else if (pullWasSent
                    && nanos - pullSentBy
                            > PULL_AT_REST.plus(holding.consumer.betweenPulls).toNanos()) {
                received(endAtPull);
            }
        }

        private void received(long before) {
            receivedBefore = Math.max(receivedBefore, before);
        }

        private void conclude(Holding holding, long nanos) {
            firstHasFailed |= holding.first < failedBefore;
            if (holding.last >= failedBefore) {
                return;
            }
            if (steady == null || !steady.isSameAs(holding)) {
                steady = holding;
                steadySince = nanos;
            }
            // A message between the first and the last may be a small one whose retry a busy broker refused once. It
            // would soon be gone, so such a holding must stay the same for a while.
            if (holding.count <= 2 || nanos - steadySince >= steadiness.toNanos()) {
                boolean same = failed != null && failed.isSameAs(holding);
                finishedBefore = same ? Math.max(finishedBefore, receivedBefore) : receivedBefore;
                failed = holding;
            }
        }
    }
}
