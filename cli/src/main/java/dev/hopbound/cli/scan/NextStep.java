package dev.hopbound.cli.scan;

import dev.hopbound.cli.output.Commands;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.stuck.Blockage;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the command that a scan's findings call for. */
public final class NextStep {
    private static final int MAX_COMMANDS = 5;

    private NextStep() {}

    public static void suggest(
            Groups groups,
            List<TopicSample> samples,
            @Nullable String group,
            @Nullable String topic,
            Commands commands,
            Report report) {
        groups.stuck.forEach(stuck -> commands.declarePathKeys(stuck.keysToDeclare));
        List<String> rescues = groups.stuck.stream()
                .filter(stuck -> stuck.cause == Blockage.Cause.SIZE)
                .map(stuck -> stuck.group)
                .distinct()
                .map(name -> commands.of("rescue", "--group", name, "--topic", topic))
                .collect(Collectors.toList());
        Optional<TopicSample> worst = samples.stream()
                .filter(sample -> sample.atRisk + sample.consumedAtRisk > 0 || sample.mayRunAway())
                .min(TopicSample.NEAREST_FIRST);
        List<String> again = Collections.singletonList(commands.of("scan", "--group", group, "--topic", topic));
        if (!rescues.isEmpty()) {
            String which = rescues.size() > MAX_COMMANDS
                    ? " for the first " + MAX_COMMANDS + " of " + rescues.size() + " groups"
                    : "";
            report.next(
                    "see what a rescue would do" + which + ". This changes nothing:",
                    rescues.subList(0, Math.min(rescues.size(), MAX_COMMANDS)));
        } else if (groups.anyIsStuck()) {
            report.next("a rescue would not help. See to the causes given, and scan again:", again);
        } else if (report.hasErrors()) {
            report.next("mend the errors, and scan again:", again);
        } else if (worst.isPresent()) {
            report.next(
                    "nothing is stuck, but until its paths are folded or its loop ends, keep an eye on the topic:",
                    Collections.singletonList(commands.of("scan", "--topic", worst.get().topic)));
        } else {
            report.next("nothing.", Collections.emptyList());
        }
    }
}
