package dev.hopbound.cli.inspect;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.hopbound.cli.judge.Advice;
import dev.hopbound.cli.judge.Contents;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.judge.PathFacts;
import dev.hopbound.cli.judge.Risk;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.paste.PastedMessage;
import dev.hopbound.internal.path.CallPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Describes one message: the verdict first, then the figures behind it. Values are never shown. */
final class MessageFacts {
    private static final int BAR_WIDTH = 30;

    private final Judge judge;
    private final PastedMessage message;
    private final Report report;
    private final Limit limit;
    private final Contents contents;
    private final int bytes;
    private final List<String> largestFirst;
    private final JsonObject json = new JsonObject();

    MessageFacts(Judge judge, PastedMessage message, Report report) {
        this.judge = judge;
        this.message = message;
        this.report = report;
        limit = message.limit;
        contents = message.contents;
        bytes = limit.sizeOf(contents);
        largestFirst = new ArrayList<>(contents.keys());
        largestFirst.sort(Comparator.comparingInt(this::sizeOf).reversed().thenComparing(key -> key));
    }

    private int sizeOf(String key) {
        return limit.sizeOf(contents, key);
    }

    /** Adds the facts to the report's text, and returns them as JSON. */
    JsonObject describe(Risk risk) {
        report.line(Report.format(
                        "%s: the %s take %,d of %,d bytes. %s",
                        risk.label(),
                        limit == Limit.KAFKA ? "headers" : "properties",
                        bytes,
                        limit.bytes,
                        risk.meaning())
                .trim());
        json.addProperty("risk", Report.jsonName(risk));
        describePlace();
        describeRoom(risk);
        describePaths();
        describeRemedies();
        describeProperties();
        return json;
    }

    private void describePlace() {
        if (!message.place.toString().isEmpty()) {
            report.fact("Stored in", message.place.toString());
        }
        json.addProperty("topic", message.place.topic);
        json.addProperty("queue", message.place.queue);
        json.addProperty("offset", message.place.offset);
    }

    private void describeRoom(Risk risk) {
        if (risk != Risk.OK) {
            String largest = largestFirst.get(0);
            report.fact(
                    "Largest",
                    Report.format(
                            "%s, %d%% of the bytes",
                            Terminal.shorten(largest), 100L * sizeOf(largest) / Math.max(1, bytes)));
        }
        int room = limit.bytes - bytes;
        report.fact(
                "Room left", room < 0 ? "none, " + Report.count(-room, "byte") + " over" : Report.count(room, "byte"));
        if (limit == Limit.PROXY) {
            report.fact(
                    "Limit",
                    Report.format(
                            "the gRPC proxy's, which also allows %d properties; here are %,d",
                            limit.properties, largestFirst.size()));
        } else if (limit == Limit.KAFKA) {
            report.fact("Limit", "Kafka's default max.request.size, which the record's key and value share");
        }
        Integer resends = judge.resendsLeft(contents, limit);
        if (risk.isOversized()) {
            report.fact("Resends left", "none that is safe");
        } else if (resends == null) {
            report.fact("Resends left", risk == Risk.OK ? "no growing path found" : "not known from one message");
        } else {
            report.fact("Resends left", Report.format("about %,d, if each adds one level", resends));
        }
        int after = judge.sizeAfterHopbound(contents, limit);
        report.fact(
                "After Hopbound",
                Report.count(after, "byte")
                        + (after > limit.budget() && !judge.holdsUnknownPath(message.properties)
                                ? ", still too large: the rest is the application's own"
                                : ""));
        json.addProperty("bytes", bytes);
        json.addProperty("roomLeft", room);
        json.addProperty("resendsLeft", resends);
        json.addProperty("bytesAfterHopbound", after);
        json.addProperty("exact", message.fidelity == PastedMessage.Fidelity.EXACT);
        json.addProperty("limit", limit.bytes);
    }

    private void describePaths() {
        JsonArray paths = new JsonArray();
        for (String key : largestFirst) {
            CallPath path = judge.pathIn(key, message.properties.getOrDefault(key, ""));
            if (path != null) {
                paths.add(PathFacts.describe(key, path, report));
            }
        }
        json.add("paths", paths);
    }

    private void describeRemedies() {
        List<String> advice = Advice.on(contents, limit, judge);
        advice.forEach(sentence -> report.fact("Remedy", sentence));
        json.add("advice", Report.toJson(advice));
    }

    /** Keys come last on the line, so that wide characters in them leave the columns alone. */
    private void describeProperties() {
        JsonArray properties = new JsonArray();
        report.line("");
        for (String key : largestFirst) {
            int size = sizeOf(key);
            int values = contents.countOf(key);
            char[] bar =
                    new char[(int) Math.ceil((double) BAR_WIDTH * size / Math.max(1, sizeOf(largestFirst.get(0))))];
            Arrays.fill(bar, Terminal.BAR);
            report.line(Report.format(
                    "%,8d  %-" + BAR_WIDTH + "s  %s%s",
                    size,
                    new String(bar),
                    Terminal.shorten(key),
                    values > 1 ? " (" + Report.count(values, "value") + ")" : ""));
            JsonObject entry = new JsonObject();
            entry.addProperty("key", key);
            entry.addProperty("bytes", size);
            if (values > 1) {
                entry.addProperty("values", values);
            }
            properties.add(entry);
        }
        json.add("properties", properties);
    }
}
