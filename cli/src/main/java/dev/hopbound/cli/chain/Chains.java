package dev.hopbound.cli.chain;

import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a scan's messages into chains, in some 10 MB however many there are.
 *
 * <p>It keeps only sizes, and only of the chains that it has met lately. That is enough, because a scan reads topic by
 * topic. A chain that is long or whose sizes rise is set aside as a suspect, and its messages are read again at the end.
 */
public final class Chains {
    /** From this many hops on, a chain is more likely a loop that should have ended. */
    public static final int LONG_HOPS = 1_000;

    private static final int MAX_SIGHTINGS = 48_000;
    /** What a chain's id and entry take, in sightings. */
    private static final int ENTRY_WEIGHT = 3;

    private static final int MAX_SUSPECTS = 500;
    private static final int MAX_DEAD_CHAINS = 10_000;

    private static final Comparator<Rounds> MOST_SUSPECT_FIRST = Comparator.<Rounds>comparingInt(
                    rounds -> rounds.mayGrow() ? -rounds.newest().bytes : 0)
            .thenComparingInt(rounds -> -rounds.newest().hops);

    private final Judge judge;
    private final Report report;
    private final Map<String, Rounds> recent = new LinkedHashMap<>(16, 0.75f, true);
    private final List<Rounds> suspects = new ArrayList<>();
    private final Map<String, Long> deadLetteredAt = new HashMap<>();
    private int weight;

    public Chains(Judge judge, Report report) {
        this.judge = judge;
        this.report = report;
    }

    /** Adds one message. {@code doneWith} says that the user named a group, and that it is past the message. */
    public void add(StoredMessage message, int hops, boolean doneWith) {
        String topic = message.queue.topic;
        // A retry or a dead letter is the same message again, with what the broker adds.
        ChainId name =
                topic.startsWith(ConsumerGroup.RETRY_PREFIX) ? null : ChainId.of(message.properties, judge.library);
        if (name == null) {
            return;
        }
        if (topic.startsWith(ConsumerGroup.DEAD_LETTER_PREFIX)) {
            if (deadLetteredAt.size() < MAX_DEAD_CHAINS || deadLetteredAt.containsKey(name.id)) {
                deadLetteredAt.merge(name.id, message.envelope.storeTimestamp, Math::max);
            }
            return;
        }
        int tag = message.properties.getOrDefault("TAGS", "").hashCode();
        Rounds rounds = recent.computeIfAbsent(topic + ' ' + tag + ' ' + name.id, key -> new Rounds(name.id, topic));
        weight -= weightOf(rounds);
        rounds.add(new Sighting(message, hops, judge, doneWith));
        weight += weightOf(rounds);
        for (Iterator<Rounds> oldest = recent.values().iterator(); weight > MAX_SIGHTINGS; oldest.remove()) {
            Rounds forgotten = oldest.next();
            weight -= weightOf(forgotten);
            setAsideIfSuspect(forgotten);
        }
    }

    private static int weightOf(Rounds rounds) {
        return rounds.seen.isEmpty() ? 0 : ENTRY_WEIGHT + rounds.seen.size();
    }

    private boolean setAsideIfSuspect(Rounds rounds) {
        boolean suspect = rounds.isLong() || rounds.mayGrow();
        if (suspect) {
            suspects.add(rounds);
        }
        if (suspects.size() == 2 * MAX_SUSPECTS) {
            dropLeastSuspect();
        }
        return suspect;
    }

    private void dropLeastSuspect() {
        suspects.sort(MOST_SUSPECT_FIRST);
        List<Rounds> dropped = suspects.subList(Math.min(MAX_SUSPECTS, suspects.size()), suspects.size());
        if (dropped.stream().anyMatch(Rounds::mayGrow)) {
            report.error("More chains may be growing than a scan can measure. Those with the largest messages were"
                    + " measured. For the others, name a --topic or lower --samples.");
        } else if (!dropped.isEmpty()) {
            report.note("There are more long chains than a scan lists. The longest were kept.");
        }
        dropped.clear();
    }

    /**
     * Reads the suspects' messages again from the store, and returns the chains that grow or are long. No more can be
     * added after it.
     */
    public ChainFacts measure(BiFunction<Queue, Long, @Nullable StoredMessage> store, long now) {
        recent.values().removeIf(this::setAsideIfSuspect);
        dropLeastSuspect();
        Map<String, Finding> findings = new HashMap<>();
        for (Rounds rounds : suspects) {
            report.attempt("A chain in topic " + rounds.topic + " was not measured", () -> {
                Finding found = judge(rounds, store, now);
                if (found.growth != null || rounds.isLong()) {
                    findings.merge(rounds.id, found, BinaryOperator.minBy(Finding.MOST_TELLING_FIRST));
                }
            });
        }
        Stream.concat(suspects.stream(), recent.values().stream()).forEach(rounds -> {
            Finding found = findings.get(rounds.id);
            if (found != null) {
                found.include(rounds);
            }
        });
        return new ChainFacts(findings.values(), report);
    }

    private Finding judge(Rounds rounds, BiFunction<Queue, Long, @Nullable StoredMessage> store, long now) {
        StoredMessage newest = read(rounds.newest(), store);
        ChainId name = ChainId.of(newest.properties, judge.library);
        if (name == null) {
            throw gone(rounds.newest());
        }
        Growth growth = null;
        if (rounds.mayGrow()) {
            List<Map<String, String>> messages = new ArrayList<>();
            rounds.seen.forEach(sighting -> messages.add(read(sighting, store).properties));
            growth = Growth.of(rounds, messages, judge);
        }
        return new Finding(name, rounds, growth, newest, deadLetteredAt.getOrDefault(rounds.id, 0L), now);
    }

    private static StoredMessage read(Sighting sighting, BiFunction<Queue, Long, @Nullable StoredMessage> store) {
        StoredMessage message = store.apply(sighting.queue, sighting.offset);
        if (message == null || message.offset != sighting.offset) {
            throw gone(sighting);
        }
        return message;
    }

    private static UnusableInputException gone(Sighting sighting) {
        return new UnusableInputException(
                "The broker no longer has the message at offset " + sighting.offset + " of " + sighting.queue + ".");
    }
}
