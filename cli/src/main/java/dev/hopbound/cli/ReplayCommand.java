package dev.hopbound.cli;

import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.replay.Replay;
import dev.hopbound.cli.replay.ReplayFacts;
import java.util.Collections;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        sortOptions = false,
        description = {
            "Lists the dead letters that Hopbound parked for a consumer group.",
            "With --apply it hands each to this group alone, whole and once, however often it is run. "
                    + ClusterOptions.CREDENTIALS
        })
final class ReplayCommand implements Subcommand {
    private static final int DEFAULT_TIMEOUT_SECONDS = 600;

    @Mixin
    final ClusterOptions connection;

    @Option(
            names = {"-g", "--group"},
            required = true,
            paramLabel = "G",
            description = "The consumer group.")
    String group = "";

    @Option(
            names = "--chain",
            paramLabel = "ID",
            description = "Only the letters of this chain, by its chain id or a tracer's trace id.")
    @Nullable
    String chain;

    @Option(names = "--apply", description = "Hand the letters over.")
    boolean apply;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Stop after this long and report what was done (default: ${DEFAULT-VALUE}).")
    int timeoutSeconds = DEFAULT_TIMEOUT_SECONDS;

    ReplayCommand(ClusterOptions connection) {
        this.connection = connection;
    }

    @Override
    public Report run() {
        Subcommand.requireRange("--timeout", timeoutSeconds, 1, ClusterOptions.MAX_SECONDS);
        String id = chain == null ? null : Library.unquoted(chain);
        if (group.isEmpty() || "".equals(id)) {
            throw new UnusableInputException("--group and --chain take a name, not an empty value.");
        }
        Report report = new Report();
        connection.withCluster(timeoutSeconds, cluster -> {
            ReplayFacts facts = new Replay(
                            cluster, new ConsumerGroup(cluster, group), id, apply, report, connection::progress)
                    .run();
            facts.describe();
            if (facts.hasWorkPlanned()) {
                report.next(
                        "once the loop is fixed, and no service parks the chain any more:",
                        Collections.singletonList(again(id) + " --apply"));
            } else if (facts.hasLettersWaiting()) {
                report.next(
                        "once you have seen to the cause:",
                        Collections.singletonList(again(id) + (apply ? " --apply" : "")));
            } else {
                report.noNext();
            }
        });
        return report;
    }

    private String again(@Nullable String id) {
        String timeout = timeoutSeconds <= DEFAULT_TIMEOUT_SECONDS ? null : String.valueOf(timeoutSeconds);
        return connection.commands().of("replay", "--group", group, "--chain", id, "--timeout", timeout);
    }
}
