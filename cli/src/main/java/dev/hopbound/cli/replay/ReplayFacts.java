package dev.hopbound.cli.replay;

import com.google.gson.JsonObject;
import dev.hopbound.cli.chain.ChainId;
import dev.hopbound.cli.cluster.MessageName;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes what a replay would do, or did. Of a letter's own values it shows only the ids and the keys. */
final class ReplayFacts {
    /** In the order in which they are shown. */
    enum Outcome {
        FAILED,
        REFUSED,
        PLANNED,
        REPLAYED,
        REPLAYED_BEFORE
    }

    private static final int MAX_SHOWN = 20;

    final Set<String> obstacles = new LinkedHashSet<>();
    long notParked;
    long ofOtherChains;

    private final String group;
    private final @Nullable String chain;
    private final boolean applied;
    private final Report report;
    private final List<Entry> entries = new ArrayList<>();

    ReplayFacts(String group, @Nullable String chain, boolean applied, Report report) {
        this.group = group;
        this.chain = chain;
        this.applied = applied;
        this.report = report;
    }

    void add(Letter letter, @Nullable ChainId id, Outcome outcome) {
        entries.add(new Entry(letter.stored, id, outcome));
    }

    boolean hasWorkPlanned() {
        return count(Outcome.PLANNED) > 0;
    }

    boolean hasLettersWaiting() {
        return waiting() > 0;
    }

    void describe() {
        if (hasLettersWaiting()) {
            report.markAtRisk();
        }
        report.line(headline());
        obstacles.forEach(obstacle -> report.fact("Why not", obstacle));
        if (notParked + ofOtherChains > 0) {
            report.fact(
                    "Left alone",
                    Report.count(notParked, "dead letter") + " that Hopbound did not park"
                            + (chain == null ? "" : Report.format(", and %,d of other chains", ofOtherChains)));
        }
        List<Entry> byOutcome = new ArrayList<>(entries);
        byOutcome.sort(Comparator.comparing(entry -> entry.outcome));
        report.list(byOutcome, MAX_SHOWN, entry -> entry.describe(report));
        report.json.addProperty("group", group);
        report.json.addProperty("chain", chain);
        report.json.addProperty("applied", applied);
        report.json.addProperty("notParkedByHopbound", notParked);
        report.json.addProperty("ofOtherChains", ofOtherChains);
        report.json.add("reasons", Report.toJson(obstacles));
        report.json.add("letters", Report.toJson(entries, Entry::toJson));
    }

    private String headline() {
        long replayed = count(Outcome.REPLAYED);
        String settled = replayed > 0 ? "REPLAYED" : "OK";
        return Report.format(
                "%s: group %s has %s%s: %,d waiting, %s%,d replayed before.%s",
                hasLettersWaiting() ? "PARKED" : report.hasErrors() ? "INCOMPLETE" : settled,
                group,
                Report.count(entries.size(), "parked letter"),
                chain == null ? "" : " of chain " + Terminal.shorten(chain),
                waiting(),
                applied ? Report.format("%,d replayed now, ", replayed) : "",
                count(Outcome.REPLAYED_BEFORE),
                replayed + count(Outcome.FAILED) == 0 ? " Nothing was changed." : "");
    }

    private long waiting() {
        return entries.size() - count(Outcome.REPLAYED) - count(Outcome.REPLAYED_BEFORE);
    }

    private long count(Outcome outcome) {
        return entries.stream().filter(entry -> entry.outcome == outcome).count();
    }

    /** What is kept of a letter, whose properties can take 32 KB. */
    private static final class Entry {
        final Outcome outcome;
        final String broker;
        final long offset;
        final MessageName name;
        final String topic;
        final @Nullable String chain;
        final String reason;
        final Instant parkedAt;

        Entry(StoredMessage letter, @Nullable ChainId chainId, Outcome outcome) {
            this.outcome = outcome;
            broker = letter.queue.broker.name;
            offset = letter.offset;
            name = letter.name();
            topic = letter.properties.getOrDefault(Letter.TOPIC, "");
            chain = chainId == null ? null : chainId.id;
            reason = Terminal.shorten(letter.properties.getOrDefault(Letter.REASON, ""));
            parkedAt = Instant.ofEpochMilli(letter.envelope.storeTimestamp);
        }

        void describe(Report report) {
            report.line("");
            report.line(outcome.name().replace('_', ' ') + ": a message of topic " + Terminal.shorten(topic));
            name.describe(report);
            report.fact("Chain", chain == null ? "no id" : chain);
            report.fact("Parked", parkedAt + ", at offset " + offset + " on " + broker + " (" + reason + ")");
        }

        JsonObject toJson() {
            JsonObject json = new JsonObject();
            json.addProperty("outcome", Report.jsonName(outcome));
            json.addProperty("topic", topic);
            name.addTo(json);
            json.addProperty("chain", chain);
            json.addProperty("reason", reason);
            json.addProperty("parkedAt", parkedAt.toString());
            json.addProperty("broker", broker);
            json.addProperty("offset", offset);
            return json;
        }
    }
}
