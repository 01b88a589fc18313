package dev.hopbound.cli.scan;

import dev.hopbound.cli.chain.ChainFacts;
import dev.hopbound.cli.output.Commands;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.stuck.Blockage.Cause;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the command that a scan's findings call for, if one would get further than this scan. */
final class NextStep {
    private static final int MAX_COMMANDS = 5;

    private NextStep() {}

    static void suggest(
            Groups groups,
            List<TopicSample> samples,
            ChainFacts chains,
            @Nullable String group,
            @Nullable String topic,
            Commands commands,
            Report report) {
        groups.stuck.forEach(stuck -> commands.declarePathKeys(stuck.keysToDeclare));
        List<String> rescues = groups.stuck.stream()
                .filter(stuck -> stuck.cause == Cause.SIZE || stuck.cause == Cause.SIZE_OR_LISTENER)
                .map(stuck -> stuck.group)
                .distinct()
                .map(name -> commands.of("rescue", "--group", name, "--topic", topic))
                .collect(Collectors.toList());
        String toRestart = groups.stuck.stream()
                .filter(stuck -> stuck.cause == Cause.MOVED)
                .map(stuck -> stuck.consumer)
                .distinct()
                .collect(Collectors.joining(", and "));
        if (!rescues.isEmpty()) {
            String which = rescues.size() > MAX_COMMANDS
                    ? " for the first " + MAX_COMMANDS + " of " + rescues.size() + " groups"
                    : "";
            report.next(
                    "see what a rescue would do" + which + ". This changes nothing:",
                    rescues.stream().limit(MAX_COMMANDS).toArray(String[]::new));
        } else if (!toRestart.isEmpty()) {
            report.next(
                    "once you have restarted the consumer " + toRestart + ":",
                    commands.of("scan", "--group", group, "--topic", topic));
        } else if (groups.anyIsStuck()) {
            report.noNext("As things stand, a rescue would not help. See to the causes given.");
        } else if (!chains.isEmpty()) {
            report.noNext("If a chain should have ended, docs/runbook-loop.md says how to stop it.");
        } else if (samples.stream().anyMatch(sample -> sample.atRisk + sample.consumedAtRisk > 0)) {
            report.noNext("A key goes on growing until something bounds it; docs/runbook.md has the lasting remedies.");
        } else {
            report.noNext();
        }
    }
}
