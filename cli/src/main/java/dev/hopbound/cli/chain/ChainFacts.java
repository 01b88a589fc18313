package dev.hopbound.cli.chain;

import com.google.gson.JsonObject;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes the chains that grow or are very long. Of a message's values it shows only the ids and the keys. */
public final class ChainFacts {
    private static final int MAX_SHOWN = 10;
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private final List<Finding> chains;
    private final Report report;

    ChainFacts(Collection<Finding> findings, Report report) {
        this.chains = new ArrayList<>(findings);
        this.report = report;
        chains.sort(Finding.MOST_URGENT_FIRST);
    }

    public boolean isEmpty() {
        return chains.isEmpty();
    }

    public boolean anyIsGrowing() {
        return chains.stream().anyMatch(Finding::isGrowing);
    }

    public boolean anyPassesThrough(String topic) {
        return chains.stream().anyMatch(chain -> chain.topics.contains(topic));
    }

    /** Returns the rounds that a chain has left from a message of this size, or null if no growth was measured. */
    public @Nullable Integer roundsLeft(String id, int bytes) {
        for (Finding chain : chains) {
            if (chain.growth != null && chain.name.id.equals(id)) {
                return chain.growth.roundsLeftAt(bytes);
            }
        }
        return null;
    }

    /** Names the groups in which each chain could be parked. */
    public void addGroups(Function<String, Collection<String>> readersOfTopic) {
        Map<String, Collection<String>> readers = new HashMap<>();
        chains.forEach(chain ->
                chain.topics.forEach(topic -> chain.groups.addAll(readers.computeIfAbsent(topic, readersOfTopic))));
    }

    public void describe() {
        long growing = chains.stream().filter(Finding::isGrowing).count();
        if (growing > 0) {
            report.markAtRisk();
        }
        if (!isEmpty()) {
            report.line(Report.format(
                    "%s: %s growing, and %,d more long or stopped.",
                    growing > 0 ? "GROWING" : "Chains", Report.count(growing, "chain"), chains.size() - growing));
        }
        report.list(chains, MAX_SHOWN, this::describe);
        report.json.add("chains", Report.toJson(chains, ChainFacts::toJson));
    }

    private static String stateOf(Finding chain) {
        return chain.isGrowing() ? "growing" : chain.hasStopped() ? "stopped" : "long";
    }

    private void describe(Finding chain) {
        Sighting newest = chain.rounds.newest();
        Growth growth = chain.growth;
        String inUrl = chain.name.inUrl();
        report.line("Chain " + chain.name.id + ", " + stateOf(chain));
        if (chain.name.canBeParked() && !inUrl.equals(chain.name.id)) {
            report.fact("In a URL", inUrl);
        }
        report.fact("Topics", Terminal.shorten(String.join(", ", chain.topics)));
        if (!chain.groups.isEmpty()) {
            report.fact("Read by", Terminal.shorten(String.join(", ", chain.groups)));
        }
        chain.message.describe(report);
        report.fact("Stored in", newest.queue + ", offset " + newest.offset);
        report.fact("Last seen", Instant.ofEpochMilli(chain.lastSeenAt()).toString());
        report.fact("Hops", chain.hops > 1 ? Report.format("%,d", chain.hops) : "not counted by its tracer");
        if (!chain.isMeasured()) {
            report.fact("Grows", "not measured, as only one round was read. Raise --samples, with a --topic.");
            return;
        }
        report.fact(
                "A round",
                Report.format(
                        "takes %s, measured over %s",
                        inWords(chain.rounds.secondsPerRound()),
                        Report.count(Math.round(chain.rounds.span()), "round")));
        report.fact(
                "Grows",
                growth == null
                        ? "not seen to"
                        : Report.format(
                                "in %s, by %s bytes a round, and is at %,d of %,d",
                                Terminal.shorten(String.join(", ", growth.keys)),
                                rounded(growth.bytesPerRound).toPlainString(),
                                chain.bytes,
                                Library.LIMIT));
        if (chain.isGrowing()) {
            report.fact(
                    "Left", Report.count(chain.roundsLeft(), "round") + ", or about " + inWords(chain.secondsLeft()));
        }
        if (!chain.name.canBeParked()) {
            report.fact("Parking", "is not possible by this id, which Hopbound's hooks do not read");
        }
    }

    private static JsonObject toJson(Finding chain) {
        Sighting newest = chain.rounds.newest();
        Growth growth = chain.growth;
        JsonObject message = new JsonObject();
        chain.message.addTo(message);
        newest.queue.addTo(message, newest.offset);
        message.addProperty("bytesAsDelivered", chain.bytes);
        JsonObject json = new JsonObject();
        chain.name.addTo(json);
        json.addProperty("state", stateOf(chain));
        json.add("topics", Report.toJson(chain.topics));
        json.add("groups", Report.toJson(chain.groups));
        json.add("message", message);
        json.addProperty("messagesRead", chain.messagesRead);
        json.addProperty("lastSeenAt", Instant.ofEpochMilli(chain.lastSeenAt()).toString());
        json.addProperty("hops", chain.hops > 1 ? Integer.valueOf(chain.hops) : null);
        json.add("growingKeys", Report.toJson(growth == null ? Collections.emptyList() : growth.keys));
        json.addProperty("bytesPerRound", growth == null ? null : rounded(growth.bytesPerRound));
        json.addProperty("secondsPerRound", chain.isMeasured() ? rounded(chain.rounds.secondsPerRound()) : null);
        json.addProperty("roundsLeft", chain.isGrowing() ? Integer.valueOf(chain.roundsLeft()) : null);
        json.addProperty("secondsLeft", chain.isGrowing() ? Long.valueOf(Math.round(chain.secondsLeft())) : null);
        return json;
    }

    private static BigDecimal rounded(double figure) {
        BigDecimal digits = BigDecimal.valueOf(figure).round(THREE_DIGITS).stripTrailingZeros();
        return figure >= 100 || digits.scale() < 0 ? BigDecimal.valueOf(Math.round(figure)) : digits;
    }

    private static String inWords(double seconds) {
        if (seconds < 2) {
            return Math.round(seconds * 1_000) + " ms";
        }
        if (seconds < 2 * 60) {
            return Report.count(Math.round(seconds), "second");
        }
        if (seconds < 2 * 3_600) {
            return Report.count(Math.round(seconds / 60), "minute");
        }
        return seconds < 2 * 86_400
                ? Report.count(Math.round(seconds / 3_600), "hour")
                : Report.count(Math.round(seconds / 86_400), "day");
    }
}
