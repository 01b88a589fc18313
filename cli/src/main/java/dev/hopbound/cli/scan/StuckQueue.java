package dev.hopbound.cli.scan;

import com.google.gson.JsonObject;
import dev.hopbound.cli.cluster.MessageName;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.stuck.Blockage;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a report says of a {@link Blockage}, without the message's properties. */
final class StuckQueue {
    final String group;
    final Excerpt message;
    final @Nullable String consumer;
    final List<String> keysToDeclare;

    private final MessageName name;
    private final Instant since;

    Blockage.Cause cause;
    private String explanation;

    StuckQueue(Blockage blockage, Judge judge) {
        group = blockage.group;
        message = new Excerpt(blockage.message, judge);
        cause = blockage.cause;
        keysToDeclare = judge.keysToDeclare(blockage.message.properties);
        name = blockage.message.name().shortened();
        consumer = blockage.holding == null ? null : blockage.holding.consumer.clientId;
        since = blockage.since();
        explanation = blockage.explanation();
    }

    void blameSize() {
        cause = Blockage.Cause.SIZE;
        explanation = Blockage.FAILED_ON_SIZE;
    }

    void describe(Report report) {
        report.line("");
        report.line("Group " + group + ", " + message.queue + ", offset " + message.offset);
        name.describe(report);
        report.fact("Consumer", consumer == null ? "none is known to hold it" : consumer);
        report.fact("Waiting since", since + ", when it was stored");
        String sizes = Report.format(
                "%s: %,d bytes as stored and %,d as delivered, the largest property is %s",
                message.risk.label(), message.bytes, message.deliveredBytes, Terminal.shorten(message.largestKey));
        boolean shrinks = message.bytesAfterHopbound < message.bytes;
        report.fact(
                "Properties",
                sizes + (shrinks ? Report.format("; %,d bytes after Hopbound", message.bytesAfterHopbound) : ""));
        report.fact("Cause", explanation);
    }

    JsonObject toJson() {
        JsonObject json = message.toJson();
        json.addProperty("group", group);
        name.addTo(json);
        json.addProperty("consumer", consumer);
        json.addProperty("since", since.toString());
        json.addProperty("cause", Report.jsonName(cause));
        return json;
    }
}
