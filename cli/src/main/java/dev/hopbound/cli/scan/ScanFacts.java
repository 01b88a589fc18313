package dev.hopbound.cli.scan;

import static dev.hopbound.cli.judge.Library.LIMIT;

import dev.hopbound.cli.chain.ChainFacts;
import dev.hopbound.cli.judge.Risk;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.stuck.Blockage.Cause;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Describes what a scan found: stuck queues first, then topics by how near the limit they are. */
final class ScanFacts {
    private static final int MAX_HEALTHY_ROWS = 20;
    private static final int MAX_STUCK = 50;
    private static final int MAX_ADVICE = 3;
    private static final String ROW = "  %-11s%8s%7s%9s%14s%12s  %s";

    private final Report report;
    private final Groups groups;
    private final List<TopicSample> samples;
    private final ChainFacts chains;
    private boolean hasVerdict;

    ScanFacts(Groups groups, List<TopicSample> samples, ChainFacts chains, Report report) {
        this.groups = groups;
        this.samples = samples;
        this.chains = chains;
        this.report = report;
    }

    /**
     * Puts the most urgent part first, since the report's first word is its verdict.
     *
     * @param named the group, if the user named one
     */
    void describe(@Nullable String named, int watchSeconds, List<String> skippedTopics) {
        if (groups.anyIsStuck()) {
            describeGroups(named, watchSeconds);
            report.line("");
            describeTopics();
            chains.describe();
        } else if (chains.anyIsGrowing()) {
            chains.describe();
            hasVerdict = true;
            report.line("");
            describeTopics();
            describeGroups(named, watchSeconds);
        } else {
            describeTopics();
            describeGroups(named, watchSeconds);
            chains.describe();
        }
        describeSkipped(skippedTopics);
    }

    private void describeGroups(@Nullable String named, int watchSeconds) {
        boolean moved = groups.anyIsStuck() && groups.stuck.stream().allMatch(stuck -> stuck.cause == Cause.MOVED);
        report.line(Report.format(
                "%s: %,d of %s of %s %s.",
                verdict(groups.anyIsStuck(), moved ? "MOVED" : "STUCK", "Queues"),
                groups.stuck.stream()
                        .map(stuck -> stuck.group + " " + stuck.message.queue)
                        .distinct()
                        .count(),
                Report.count(groups.queuesJudged, "queue"),
                named == null ? Report.count(groups.groupsJudged, "group") : "group " + named,
                moved
                        ? "waiting for a consumer to take up a moved offset"
                        : "stuck (no progress in " + watchSeconds + " s, with work to do)"));
        report.list(groups.stuck, MAX_STUCK, stuck -> stuck.describe(report));
        if (!groups.unattended.isEmpty()) {
            report.note("Not judged: " + Report.count(groups.unattended.size(), "group")
                    + " with messages waiting and no consumer for them ("
                    + Terminal.shorten(String.join(", ", groups.unattended))
                    + "). --json lists them, and --group judges one.");
        }
        if (groups.anyIsStuck()) {
            report.markAtRisk();
        }
        report.json.addProperty("group", named);
        report.json.addProperty("groups", groups.groupsJudged);
        report.json.addProperty("queuesOfGroup", groups.queuesJudged);
        report.json.add("groupsWithoutConsumer", Report.toJson(groups.unattended));
        report.json.add("stuck", Report.toJson(groups.stuck, StuckQueue::toJson));
    }

    private void describeTopics() {
        List<TopicSample> ranked =
                samples.stream().sorted(TopicSample.NEAREST_FIRST).collect(Collectors.toList());
        long atRisk = ranked.stream().filter(sample -> sample.risk != Risk.OK).count();
        long messages = ranked.stream().mapToLong(sample -> sample.sampled).sum();
        if (atRisk > 0) {
            report.markAtRisk();
        }
        report.line(Report.format(
                "%s: %,d of %s at risk, judged by %s: the newest in each of %s, and those that a group has yet to finish.",
                verdict(atRisk > 0, "AT RISK", "Topics"),
                atRisk,
                Report.count(ranked.size(), "topic"),
                Report.count(messages, "message"),
                Report.count(ranked.stream().mapToLong(sample -> sample.queues).sum(), "queue")));
        if (messages > 0) {
            report.line(Report.format(
                    ROW, "", "Bytes", "Full", "At risk", "Resends left", "Hops", "Topic (largest property)"));
        }
        int healthy = 0;
        for (TopicSample sample : ranked) {
            Excerpt largest = sample.largest;
            if (largest != null) {
                largest.takeMeasure(chains);
            }
            if (largest != null && (sample.risk != Risk.OK || sample.mayRunAway() || ++healthy <= MAX_HEALTHY_ROWS)) {
                describeRow(sample, largest);
            }
        }
        if (healthy > MAX_HEALTHY_ROWS) {
            report.line("  and " + Report.count(healthy - MAX_HEALTHY_ROWS, "smaller topic") + ", which --json lists");
        }
        ranked.forEach(this::remarkOn);
        report.json.add("topics", Report.toJson(ranked, TopicSample::toJson));
    }

    private void describeSkipped(List<String> systemTopics) {
        if (!systemTopics.isEmpty()) {
            report.line(
                    "Not read: " + Report.count(systemTopics.size(), "topic")
                            + " of RocketMQ's own, where delayed and transactional messages also wait. --json lists them, and --topic reads one.");
        }
        report.json.add("skippedTopics", Report.toJson(systemTopics));
    }

    private void remarkOn(TopicSample sample) {
        // A path that came with no trace id is in no chain.
        if (sample.mayRunAway() && !chains.anyPassesThrough(sample.topic)) {
            report.line(Report.format("Runaway loop? A chain in %s has made %,d hops.", sample.topic, sample.hops));
        }
        if (sample.consumedAtRisk > 0) {
            report.line("Not counted: " + Report.count(sample.consumedAtRisk, "message") + " at risk in " + sample.topic
                    + " that the group has already passed.");
        }
        sample.advice.stream().limit(MAX_ADVICE).forEach(advice -> report.line("In " + sample.topic + ": " + advice));
    }

    /**
     * Returns the first word of a part. Only the first part may say OK, which speaks for the whole scan; a later one
     * that found nothing starts with its subject.
     */
    private String verdict(boolean found, String finding, String subject) {
        String nothingFound = hasVerdict ? subject : report.hasErrors() ? "INCOMPLETE" : "OK";
        hasVerdict = true;
        return found ? finding : nothingFound;
    }

    private void describeRow(TopicSample sample, Excerpt largest) {
        Integer resends = largest.resendsLeft;
        report.line(Report.format(
                ROW,
                sample.risk.label(),
                Report.format("%,d", sample.largestBytes()),
                100 * sample.largestBytes() / LIMIT + "%",
                sample.atRisk + "/" + sample.sampled,
                largest.risk.isOversized() ? "none safe" : resends == null ? "-" : Report.format("%,d", resends),
                sample.hops == 0 ? "-" : Report.format("%,d", sample.hops),
                sample.topic + " (" + Terminal.shorten(largest.largestKey) + ")"));
    }
}
