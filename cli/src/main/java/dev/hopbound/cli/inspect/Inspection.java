package dev.hopbound.cli.inspect;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.judge.Risk;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.paste.PastedMessage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Judges every message of an input, and keeps the worst few for the report. */
final class Inspection {
    private static final Comparator<Judged> BEST_FIRST = Comparator.<Judged, Boolean>comparing(
                    judged -> judged.risk != Risk.OK)
            .thenComparing(judged -> judged.risk == Risk.OVER_LIMIT)
            .thenComparing(judged -> judged.risk.isOversized())
            .thenComparingInt(judged -> judged.bytes)
            .thenComparingInt(judged -> -judged.number);

    private final Judge judge;
    private final Report report;
    private final int top;
    private final PriorityQueue<Judged> worst = new PriorityQueue<>(BEST_FIRST);
    private int count;
    private int atRisk;

    Inspection(Judge judge, Report report, int top) {
        this.judge = judge;
        this.report = report;
        this.top = top;
    }

    void add(PastedMessage message) {
        Judged judged = new Judged(message, ++count, judge.riskOf(message.contents, message.limit));
        if (judged.risk != Risk.OK) {
            atRisk++;
            report.markAtRisk();
        }
        worst.add(judged);
        if (worst.size() > top) {
            worst.remove();
        }
    }

    void finish() {
        List<Judged> shown = new ArrayList<>(worst);
        shown.sort(BEST_FIRST.reversed());
        if (count > 0 && atRisk == 0 && report.hasErrors()) {
            report.line("INCOMPLETE: part of the input could not be judged. What follows is the rest.");
        }
        if (count > 1) {
            report.line(Report.format(
                    "%,d of %,d messages at risk. %s",
                    atRisk, count, count > top ? "The worst " + top + " (see --top):" : "Worst first:"));
        }
        JsonArray messages = new JsonArray();
        for (Judged judged : shown) {
            if (count > 1) {
                report.line("");
                report.line(Report.format("Message %,d", judged.number));
            }
            JsonObject json = new MessageFacts(judge, judged.message, report).describe(judged.risk);
            json.addProperty("number", judged.number);
            messages.add(json);
        }
        if (shown.stream().anyMatch(judged -> judged.message.fidelity == PastedMessage.Fidelity.PRINTED)) {
            report.line("");
            report.line(
                    "Printed values are not escaped, so one can read as two properties, at most a byte or two smaller in all.");
        }
        report.json.addProperty("messagesRead", count);
        report.json.addProperty("messagesAtRisk", atRisk);
        report.json.add("messages", messages);
    }

    private static final class Judged {
        final PastedMessage message;
        final int number;
        final Risk risk;
        final int bytes;

        Judged(PastedMessage message, int number, Risk risk) {
            this.message = message;
            this.number = number;
            this.risk = risk;
            this.bytes = Limit.BROKER.sizeOf(message.contents);
        }
    }
}
