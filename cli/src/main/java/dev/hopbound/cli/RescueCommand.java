package dev.hopbound.cli;

import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.output.Commands;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.rescue.Consent;
import dev.hopbound.cli.rescue.Rescue;
import dev.hopbound.cli.rescue.RescueFacts;
import dev.hopbound.cli.stuck.FailedPops;
import dev.hopbound.cli.stuck.StuckFinder;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Collections;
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
final class RescueCommand implements Subcommand {
    private static final int DEFAULT_WATCH_SECONDS = 10;

    @Mixin
    final ClusterOptions connection;

    @Option(
            names = {"-g", "--group"},
            required = true,
            paramLabel = "G",
            description = "The consumer group.")
    String group = "";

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

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Stop after this long and report what was done (default: ${DEFAULT-VALUE}).")
    int timeoutSeconds = 600;

    RescueCommand(ClusterOptions connection) {
        this.connection = connection;
    }

    @Override
    public Report run() {
        Subcommand.requireRange("--timeout", timeoutSeconds, 1, ClusterOptions.MAX_SECONDS);
        Subcommand.requireRange("--watch", watchSeconds, 0, timeoutSeconds - 1);
        ClusterOptions.requireNames(topic, group);
        Judge judge = new Judge();
        Report report = new Report();
        connection.withCluster(timeoutSeconds, cluster -> {
            Rescue rescue = new Rescue(
                    cluster,
                    new StuckFinder(cluster, new ConsumerGroup(cluster, group), topic, report),
                    judge,
                    new Consent(mayReorder, mayRepeat),
                    Duration.ofSeconds(watchSeconds),
                    (saveDir == null ? Paths.get("") : saveDir).toAbsolutePath(),
                    report,
                    connection::progress);
            rescue.plan(new FailedPops(cluster, topic, report));
            if (apply) {
                // What was done before a failure must still be told.
                report.attempt("The rescue stopped", rescue::apply);
            }
            RescueFacts facts = rescue.facts();
            facts.describe(apply);
            suggest(facts, judge, report);
        });
        return report;
    }

    private void suggest(RescueFacts facts, Judge judge, Report report) {
        Commands commands = connection.commands();
        if (facts.isSettled()) {
            report.next(
                    "a path goes on growing until something folds it; docs/runbook.md has the lasting remedies. To check the group:",
                    Collections.singletonList(commands.of("scan", "--group", group, "--topic", topic)));
            return;
        }
        boolean ready = facts.hasWorkPlanned();
        if (!ready) {
            facts.unfit().forEach(properties -> commands.declarePathKeys(judge.keysToDeclare(properties)));
        }
        String again = commands.of(
                        "rescue",
                        "--group",
                        group,
                        "--topic",
                        topic,
                        "--save-dir",
                        saveDir == null ? null : saveDir.toString(),
                        "--watch",
                        watchSeconds == DEFAULT_WATCH_SECONDS ? null : String.valueOf(watchSeconds))
                + (mayReorder ? " --allow-reorder" : "")
                + (mayRepeat ? " --allow-repeats" : "")
                + (ready || apply ? " --apply" : "");
        report.next(
                ready ? "to do what is planned above:" : "see to the reasons given, and then:",
                Collections.singletonList(again));
    }
}
