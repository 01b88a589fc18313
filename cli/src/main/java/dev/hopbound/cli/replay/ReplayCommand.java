package dev.hopbound.cli.replay;

import dev.hopbound.cli.command.ClusterOptions;
import dev.hopbound.cli.command.GroupOptions;
import dev.hopbound.cli.command.Subcommand;
import dev.hopbound.cli.output.Report;
import dev.hopbound.internal.text.SettingText;
import java.util.Map;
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
public final class ReplayCommand implements Subcommand {

    @Mixin
    final GroupOptions options;

    @Option(
            names = "--chain",
            paramLabel = "ID",
            description = "Only the letters of this chain, by its chain id or a tracer's trace id.")
    @Nullable
    String chain;

    @Option(names = "--apply", description = "Hand the letters over.")
    boolean apply;

    public ReplayCommand(Map<String, String> environment) {
        options = new GroupOptions(environment);
    }

    @Override
    public void run(Report report) {
        Subcommand.requireRange("--timeout", options.timeoutSeconds, 1, ClusterOptions.MAX_SECONDS);
        String id = chain == null ? null : SettingText.unquoted(chain);
        Subcommand.requireNames("--group and --chain", options.group, id);
        options.withGroup(report, group -> {
            ReplayFacts facts = new Replay(group, id, apply, report).run();
            facts.describe();
            if (facts.hasWorkPlanned()) {
                report.next("once the loop is fixed, and no service parks the chain any more:", again(id) + " --apply");
            } else if (facts.hasLettersWaiting()) {
                report.next("once you have seen to the cause:", again(id) + (apply ? " --apply" : ""));
            } else {
                report.noNext();
            }
        });
    }

    private String again(@Nullable String id) {

        return options.commands()
                .of("replay", "--group", options.group, "--chain", id, "--timeout", options.timeoutToRepeat());
    }
}
