package dev.hopbound.cli.rescue;

import dev.hopbound.cli.command.ClusterOptions;
import dev.hopbound.cli.command.GroupOptions;
import dev.hopbound.cli.command.Subcommand;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.judge.Trims;
import dev.hopbound.cli.output.Commands;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.rescue.Remedy.Kind;
import dev.hopbound.cli.stuck.FailedPops;
import dev.hopbound.cli.stuck.StuckFinder;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rescue",
        sortOptions = false,
        description = {
            "Frees a consumer group's queues that are stuck on an oversized message, with no deployment or broker restart.",
            "Without --apply it only shows what it would do. With it, it saves each original, sends a compacted copy to"
                    + " this group alone, checks that the copy is stored, and moves that queue's offset past all that is finished or copied. "
                    + ClusterOptions.CREDENTIALS
        })
public final class RescueCommand implements Subcommand {
    private static final int DEFAULT_WATCH_SECONDS = 10;

    @Mixin
    final GroupOptions options;

    @Option(
            names = {"-t", "--topic"},
            paramLabel = "T",
            description = "Only this topic and its retries.")
    @Nullable
    String topic;

    @Option(names = "--apply", description = "Make the changes.")
    boolean apply;

    @Option(names = "--allow-reorder", description = "Accept that an ordered group gets the message after later ones.")
    boolean mayReorder;

    @Option(names = "--allow-repeats", description = "Accept that messages which may be finished are processed again.")
    boolean mayRepeat;

    @Option(
            names = "--trim",
            paramLabel = "KEY=BYTES",
            description =
                    "In the copy, cut the middle out of a property that is longer. The key may end in *. Repeatable.")
    List<String> trimRules = new ArrayList<>();

    @Option(
            names = "--save-dir",
            paramLabel = "DIR",
            description = "Where to save the originals (default: the current directory).")
    @Nullable
    Path saveDir;

    @Option(
            names = "--watch",
            paramLabel = "SECONDS",
            description = "How long a queue must stand still to count as stuck (default: ${DEFAULT-VALUE}).")
    int watchSeconds = DEFAULT_WATCH_SECONDS;

    public RescueCommand(Map<String, String> environment) {
        options = new GroupOptions(environment);
    }

    @Override
    public void run(Report report) {
        Subcommand.requireRange("--timeout", options.timeoutSeconds, 1, ClusterOptions.MAX_SECONDS);
        Subcommand.requireRange("--watch", watchSeconds, 0, options.timeoutSeconds - 1);
        Subcommand.requireNames("--topic and --group", topic, options.group);
        Trims trims = Trims.parse("--trim", trimRules);
        Judge judge = new Judge(new Library(trims));
        options.withGroup(report, group -> {
            Rescue rescue = new Rescue(
                    new StuckFinder(group, topic, report),
                    judge,
                    new Consent(mayReorder, mayRepeat, trims),
                    Duration.ofSeconds(watchSeconds),
                    (saveDir == null ? Paths.get("") : saveDir).toAbsolutePath(),
                    report);
            rescue.plan(new FailedPops(group.cluster, topic, report));
            if (apply) {
                // What was done before a failure must still be told.
                report.attempt("The rescue stopped", rescue::apply);
            }
            RescueFacts facts = rescue.facts();
            facts.describe(apply);
            suggest(facts, trims, report);
        });
    }

    private void suggest(RescueFacts facts, Trims trims, Report report) {
        Commands commands = options.commands();
        String check = commands.of("scan", "--group", options.group, "--topic", topic);
        List<Remedy> remedies = facts.remedies();
        if (!apply && facts.hasWorkPlanned()) {
            report.next("to do what is planned above:", again(commands, Collections.emptySet(), trims, true));
        } else if (!remedies.isEmpty()) {
            remedies.forEach(remedy -> commands.declarePathKeys(remedy.pathKeys));
            Trims needed = remedies.stream().map(remedy -> remedy.trims).reduce(trims, Trims::and);
            Set<Kind> kinds = remedies.stream().map(remedy -> remedy.kind).collect(Collectors.toSet());
            report.next(
                    remedies.stream()
                            .map(remedy -> remedy.clause)
                            .distinct()
                            .collect(Collectors.joining(", and ", "", ":")),
                    kinds.equals(Collections.singleton(Kind.CHECK)) ? check : again(commands, kinds, needed, apply));
        } else if (facts.isSettled() && !facts.foundNothing()) {
            report.next(
                    "a key goes on growing until something bounds it; docs/runbook.md has the lasting remedies. To check the group:",
                    check);
        } else {
            report.noNext();
        }
    }

    /** Returns this command, changed as the remedies need. */
    private String again(Commands commands, Set<Kind> remedies, Trims trims, boolean applying) {
        String command = commands.of(
                "rescue",
                "--group",
                options.group,
                "--topic",
                remedies.contains(Kind.WHOLE_GROUP) ? null : topic,
                "--save-dir",
                saveDir == null ? null : saveDir.toString(),
                "--watch",
                watchSeconds == DEFAULT_WATCH_SECONDS ? null : String.valueOf(watchSeconds),
                "--timeout",
                options.timeoutToRepeat());
        return command
                + trims.asOptions()
                + (mayReorder || remedies.contains(Kind.ALLOW_REORDER) ? " --allow-reorder" : "")
                + (mayRepeat || remedies.contains(Kind.ALLOW_REPEATS) ? " --allow-repeats" : "")
                + (applying ? " --apply" : "");
    }
}
