package dev.hopbound.cli.rescue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.rescue.Plan.Move;
import dev.hopbound.cli.rescue.Plan.Outcome;
import java.util.List;
import java.util.stream.Collectors;

/** Describes what a rescue would do, or did. Of a message's values it shows only the id and the keys. */
final class RescueFacts {
    private final String group;
    private final List<Plan> plans;
    private final Report report;

    RescueFacts(String group, List<Plan> plans, Report report) {
        this.group = group;
        this.plans = plans;
        this.report = report;
    }

    void describe(boolean applied) {
        long open = plans.stream().filter(plan -> !plan.isSettled()).count();
        if (open > 0) {
            report.markAtRisk();
        }
        report.line(headline(applied, open));

        report.json.addProperty("group", group);
        report.json.addProperty("applied", applied);
        report.json.add("stuck", Report.toJson(plans, this::describe));
    }

    /** Returns whether running again with {@code --apply} would rescue anything. */
    boolean hasWorkPlanned() {
        return plans.stream().anyMatch(plan -> plan.outcome == Outcome.PLANNED);
    }

    boolean isSettled() {
        return plans.stream().allMatch(Plan::isSettled) && !report.hasErrors();
    }

    boolean foundNothing() {
        return plans.isEmpty();
    }

    /** Returns the remedies of each place at which there is one for every obstacle. */
    List<Remedy> remedies() {
        return plans.stream()
                .filter(plan -> plan.remedies.stream().noneMatch(remedy -> remedy.kind == Remedy.Kind.NONE))
                .flatMap(plan -> plan.remedies.stream())
                .collect(Collectors.toList());
    }

    private String headline(boolean applied, long open) {
        if (plans.isEmpty() || (!applied && open == 0)) {
            return (report.hasErrors() ? "INCOMPLETE" : "OK") + ": group " + group
                    + " was not found stuck. Nothing was changed.";
        }
        if (open > 0 && plans.stream().allMatch(plan -> plan.isSettled() || plan.awaitsRestart())) {
            return "MOVED: group " + group + " waits in " + Report.count(open, "place")
                    + " for a consumer to take up a moved offset." + (applied ? "" : " Nothing was changed.");
        }
        if (!applied) {
            return "STUCK: group " + group + " is stuck in " + Report.count(open, "place") + ". Nothing was changed.";
        }
        return Report.format(
                "%s: for group %s, %,d of %s freed.",
                open > 0 ? "STUCK" : report.hasErrors() ? "INCOMPLETE" : "RESCUED",
                group,
                plans.size() - open,
                Report.count(plans.size(), "stuck place"));
    }

    private JsonObject describe(Plan plan) {
        report.line("");
        report.line(plan.outcome + ": " + plan.stuck.place());
        if (plan.copies.isEmpty()) {
            plan.stuck.name().describe(report);
        }
        JsonArray messages = Report.toJson(plan.copies, this::describe);
        plan.savedFiles.forEach(file -> report.fact("Saved", file));
        if (plan.outcome == Outcome.PLANNED || plan.outcome == Outcome.REFUSED) {
            describeIntent(plan);
        } else {
            describeDeeds(plan);
        }
        if (plan.oversizedFurtherOn > 0) {
            report.fact(
                    "Further on",
                    Report.count(plan.oversizedFurtherOn, "more oversized message")
                            + ". If the group sticks there too, run this again.");
        }
        plan.obstacles.forEach(obstacle -> report.fact("Why not", obstacle));

        JsonObject json = new JsonObject();
        plan.stuck.queue.addTo(json, plan.stuck.offset);
        json.addProperty("outcome", Report.jsonName(plan.outcome));
        json.add("messages", messages);
        json.addProperty("retryTopic", plan.retryTopic.isEmpty() ? null : plan.retryTopic);
        json.addProperty("newOffset", plan.movesOffset() ? Long.valueOf(plan.newOffset) : null);
        json.addProperty("mayBeSeenAgain", plan.repeats + plan.arrivals);
        json.addProperty("arrivedDuringMove", plan.arrivals);
        json.addProperty("needsStop", plan.move == Move.WHILE_STOPPED);
        json.addProperty("oversizedFurtherOn", plan.oversizedFurtherOn);
        json.add("saved", Report.toJson(plan.savedFiles));
        json.add("reasons", Report.toJson(plan.obstacles));
        return json;
    }

    private void describeIntent(Plan plan) {
        if (!plan.copies.isEmpty()) {
            report.fact(
                    plan.outcome == Outcome.PLANNED ? "Would" : "Would have to",
                    "save " + Report.count(plan.copies.size(), "original") + ", send a compacted copy of each to "
                            + plan.retryTopic
                            + (plan.movesOffset()
                                    ? ", and move this queue's offset to " + plan.newOffset
                                    : ", and acknowledge the popped original, which the broker cannot put back"));
            describeRepeats(plan);
            if (plan.move == Move.WHILE_STOPPED && plan.evidence != null) {
                report.fact(
                        "Consumers",
                        "must be stopped for the move. Do not stop them until the run with --apply says so.");
            }
        }
    }

    private void describeDeeds(Plan plan) {
        if (plan.copiesSent > 0) {
            report.fact(
                    "Copied", Report.count(plan.copiesSent, "message") + " to " + plan.retryTopic + ", and read back");
        }
        if (plan.copiesFound > 0) {
            report.fact("Copied before", Report.count(plan.copiesFound, "message") + ", found in " + plan.retryTopic);
        }
        if (plan.outcome == Outcome.PASSED || plan.move == Move.DONE) {
            report.fact("Offset", "left alone, as it was past the message already");
        } else if (plan.outcome != Outcome.FAILED && plan.movesOffset()) {
            report.fact(
                    "Offset",
                    "moved to " + plan.newOffset
                            + (plan.movesRepeated == 0
                                    ? ""
                                    : ", and again after a late commit or a crash had undone that"));
            describeRepeats(plan);
        }
        if (plan.outcome == Outcome.RESCUED && plan.checkpoint == null && !plan.consumersRun) {
            report.fact("Consumers", "can be started now");
        }
    }

    private void describeRepeats(Plan plan) {
        if (!plan.movesOffset()) {
            return;
        }
        String text = plan.repeats == 0 ? "none" : "up to " + Report.count(plan.repeats, "message");
        if (plan.arrivals > 0) {
            text += " from before this run, and up to " + Report.count(plan.arrivals, "message")
                    + " that arrived during the move";
        } else if (plan.followsTraffic && (plan.outcome == Outcome.PLANNED || plan.outcome == Outcome.REFUSED)) {
            text += ", apart from any that arrive during the move";
        }
        report.fact("Seen again", text);
        if (plan.move == Move.WHILE_RUNNING) {
            report.fact(
                    "Original", "is retried until the consumer takes up the move, and may yet succeed beside its copy");
        }
    }

    private JsonObject describe(Copy copy) {
        StoredMessage original = copy.original;
        original.name().describe(report);
        report.fact(
                "Properties",
                Report.format("%,d bytes, and %,d in the copy", original.bytes(), copy.bytes())
                        + (copy.compactedKeys.isEmpty()
                                ? ""
                                : ", which compacts " + Terminal.shorten(String.join(", ", copy.compactedKeys))));

        JsonObject json = new JsonObject();
        original.name().addTo(json);
        json.addProperty("offset", original.offset);
        json.addProperty("bytes", original.bytes());
        json.addProperty("bytesAfter", copy.bytes());
        json.add("compactedKeys", Report.toJson(copy.compactedKeys));
        json.add("cuts", Report.toJson(copy.cutKeys, key -> describeCut(key, copy)));
        return json;
    }

    private JsonObject describeCut(String key, Copy copy) {
        int before = Library.bytesOf(copy.original.properties.getOrDefault(key, ""));
        int after = Library.bytesOf(copy.properties.getOrDefault(key, ""));
        report.fact(
                "Cut",
                Report.format(
                        "%s, from %,d to %,d bytes: the copy has its two ends, and the saved original all of it",
                        Terminal.shorten(key), before, after));
        JsonObject json = new JsonObject();
        json.addProperty("key", key);
        json.addProperty("bytes", before);
        json.addProperty("bytesAfter", after);
        return json;
    }
}
