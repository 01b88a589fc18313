package dev.hopbound.cli.chain;

import dev.hopbound.cli.cluster.MessageName;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Library;
import java.time.Duration;
import java.util.Comparator;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A chain that grows or is very long, by the rounds that tell most about it. */
final class Finding {
    /** The growing ones by their time left, and then the longest. */
    static final Comparator<Finding> MOST_URGENT_FIRST = Comparator.<Finding, Boolean>comparing(
                    chain -> !chain.isGrowing())
            .thenComparingDouble(chain -> chain.isGrowing() ? chain.secondsLeft() : -chain.hops)
            .thenComparing(chain -> chain.name.id);

    /**
     * Chooses among one chain's topics that which shows the loop itself. A topic that the loop only feeds now and then
     * has more hops from one visit to the next.
     */
    static final Comparator<Finding> MOST_TELLING_FIRST = Comparator.<Finding, Boolean>comparing(
                    chain -> chain.growth == null)
            .thenComparing(chain -> chain.rounds.seen.size() < 2)
            .thenComparingInt(chain -> chain.rounds.hopsPerRound())
            .thenComparingLong(chain -> -chain.rounds.newest().storedAt)
            .thenComparingInt(chain -> -chain.hops);

    /** A chain has stopped if it has been silent for {@link #SILENT_ROUNDS}, and for this long or since a dead letter. */
    private static final Duration SILENCE = Duration.ofHours(1);

    private static final int SILENT_ROUNDS = 10;

    final ChainId name;
    final Rounds rounds;
    final @Nullable Growth growth;
    final MessageName message;
    final int bytes;
    final SortedSet<String> topics = new TreeSet<>();
    final SortedSet<String> groups = new TreeSet<>();
    int messagesRead;
    int hops;

    private final long deadLetteredAt;
    private final long now;
    private Sighting last;

    Finding(ChainId name, Rounds rounds, @Nullable Growth growth, StoredMessage newest, long deadLetteredAt, long now) {
        this.name = name;
        this.rounds = rounds;
        this.growth = growth;
        this.deadLetteredAt = deadLetteredAt;
        this.now = now;
        message = newest.name().shortened();
        bytes = Library.sizeOf(newest.delivered);
        last = rounds.newest();
        hops = last.hops;
    }

    /** Counts in the chain's rounds in one topic. It is called for each topic, that of {@link #rounds} too. */
    void include(Rounds other) {
        topics.add(other.topic);
        messagesRead += other.messages;
        hops = Math.max(hops, other.newest().hops);
        last = other.newest().storedAt > last.storedAt ? other.newest() : last;
    }

    long lastSeenAt() {
        return last.storedAt;
    }

    boolean isMeasured() {
        return rounds.seen.size() > 1;
    }

    boolean hasStopped() {
        double silence = now - last.storedAt;
        return last.endsChain
                || (isMeasured()
                        && (silence > SILENCE.toMillis() || deadLetteredAt >= last.storedAt)
                        && silence > SILENT_ROUNDS * rounds.secondsPerRound() * 1_000);
    }

    boolean isGrowing() {
        return growth != null && !hasStopped();
    }

    int roundsLeft() {
        return growth == null ? 0 : growth.roundsLeftAt(bytes);
    }

    double secondsLeft() {
        return roundsLeft() * rounds.secondsPerRound();
    }
}
