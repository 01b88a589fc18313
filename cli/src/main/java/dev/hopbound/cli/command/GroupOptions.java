package dev.hopbound.cli.command;

import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.output.Report;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that changes one consumer group. */
public final class GroupOptions extends ClusterOptions {
    private static final int DEFAULT_TIMEOUT_SECONDS = 600;

    @Option(
            names = {"-g", "--group"},
            required = true,
            paramLabel = "G",
            description = "The consumer group.")
    public String group = "";

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Stop after this long and report what was done (default: ${DEFAULT-VALUE}).")
    public int timeoutSeconds = DEFAULT_TIMEOUT_SECONDS;

    public GroupOptions(Map<String, String> environment) {
        super(environment);
    }

    public void withGroup(Report report, Consumer<ConsumerGroup> work) {
        withCluster(timeoutSeconds, report, cluster -> work.accept(new ConsumerGroup(cluster, group)));
    }

    /** Returns the timeout for a suggested command, or null for the default. A shorter one is not passed on. */
    public @Nullable String timeoutToRepeat() {
        return timeoutSeconds <= DEFAULT_TIMEOUT_SECONDS ? null : String.valueOf(timeoutSeconds);
    }
}
