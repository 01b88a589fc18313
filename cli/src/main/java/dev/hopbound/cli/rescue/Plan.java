package dev.hopbound.cli.rescue;

import dev.hopbound.cli.cluster.Checkpoint;
import dev.hopbound.cli.cluster.Holding;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.stuck.Evidence;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What is to be done about one stuck queue or popped message, and what came of it. */
final class Plan {
    enum Move {
        /** The group popped the message, so its offset is past it already. */
        NONE,
        /** An earlier run moved it, and a consumer has yet to take that up. */
        DONE,
        WHILE_RUNNING,
        WHILE_STOPPED
    }

    enum Outcome {
        PLANNED,
        REFUSED,
        FAILED,
        /** The group got past the message without this run's move. */
        PASSED,
        /** The offset is moved, but that has not been seen to last. */
        MOVED,
        RESCUED
    }

    final StoredMessage stuck;

    /** One for each message before {@link #newOffset} that the group takes and has not finished. */
    final List<Copy> copies = new ArrayList<>();

    /** What keeps the message from being rescued, each with its remedy. */
    final List<String> obstacles = new ArrayList<>();

    final List<Remedy> remedies = new ArrayList<>();

    final List<String> savedFiles = new ArrayList<>();

    Move move = Move.NONE;
    Outcome outcome = Outcome.PLANNED;
    String retryTopic = "";
    boolean ordered;

    /** Whether the consumers run on through the move. */
    boolean consumersRun;

    /** The committed offset when the plan was made. */
    long oldOffset;

    long newOffset;

    /** The end of the messages that {@link #repeats} accounts for. */
    long end;

    /** At most this many of the messages that were there when the run began are processed again. */
    long repeats;

    /** At most this many of the messages that arrived during the run are processed again. */
    long arrivals;

    /** Whether the consumer can have finished messages that came after {@link #end}. */
    boolean followsTraffic;

    /** How often the move was undone, and made again. */
    int movesRepeated;

    /** The message before {@link #newOffset}, as it was stored when the offset was first moved. */
    StoredMessage.@Nullable Envelope lastPassed;

    int oversizedFurtherOn;
    int copiesSent;
    int copiesFound;

    /** The keys that the group's filter may read on the copy, so that no trim rule may cut them. */
    Predicate<String> filteredOn = key -> false;

    @Nullable
    Checkpoint checkpoint;

    @Nullable
    Evidence evidence;

    /** The consumer's holding, if the copies cover all of it. */
    @Nullable
    Holding covered;

    Plan(StoredMessage stuck) {
        this.stuck = stuck;
    }

    /**
     * Raises the new offset past what the consumer has finished since the plan was made, and returns whether it did.
     */
    boolean catchUp() {
        if (covered == null
                || evidence == null
                || evidence.failed == null
                || !covered.isSameAs(evidence.failed)
                || evidence.finishedBefore <= newOffset) {
            return false;
        }
        newOffset = evidence.finishedBefore;
        return true;
    }

    /** Counts {@link #arrivals}, given the queue's end at the moment of the move or the stop. */
    void countArrivals(long endNow) {
        arrivals = followsTraffic ? Math.max(0, endNow - Math.max(end, newOffset)) : 0;
    }

    void refuse(String reason, Remedy remedy) {
        hinder(reason, remedy);
        outcome = Outcome.REFUSED;
    }

    /** Records a failure that running the same command again can overcome. */
    void fail(String reason) {
        hinder(reason, Remedy.FINISH);
        outcome = Outcome.FAILED;
    }

    /** Records an obstacle, and leaves the outcome as it is. */
    void hinder(String reason, Remedy remedy) {
        obstacles.add(reason);
        remedies.add(remedy);
    }

    void awaitRestartOf(String consumer) {
        hinder(
                "The offset is moved, but " + consumer
                        + " has not taken it up. Restart that consumer; no more is needed for this message.",
                Remedy.restarting(consumer));
    }

    boolean awaitsRestart() {
        return remedies.stream().anyMatch(remedy -> remedy.kind == Remedy.Kind.CHECK);
    }

    long lastCopiedOffset() {
        return copies.get(copies.size() - 1).original.offset;
    }

    boolean movesOffset() {
        return move == Move.WHILE_RUNNING || move == Move.WHILE_STOPPED;
    }

    boolean isSettled() {
        return outcome == Outcome.RESCUED || outcome == Outcome.PASSED;
    }
}
