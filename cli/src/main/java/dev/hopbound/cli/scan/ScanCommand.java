package dev.hopbound.cli.scan;

import dev.hopbound.cli.chain.ChainFacts;
import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.command.ClusterOptions;
import dev.hopbound.cli.command.Subcommand;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.stuck.StuckFinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scan",
        sortOptions = false,
        description = {
            "Finds the stuck queues and the looping chains of a live cluster, and ranks its topics by how near the limit they are.",
            "It only reads: it moves no offset and prints no message body. " + ClusterOptions.CREDENTIALS
        })
public final class ScanCommand implements Subcommand {
    @Mixin
    final ClusterOptions connection;

    @Option(
            names = {"-t", "--topic"},
            paramLabel = "T",
            description = "Only this topic, and with --group its retries.")
    @Nullable
    String topic;

    @Option(
            names = {"-g", "--group"},
            paramLabel = "G",
            description = "Only this consumer group and its topics, also if it has no consumer.")
    @Nullable
    String group;

    @Option(
            names = "--samples",
            paramLabel = "N",
            description = "Read the newest N messages of each queue (default: " + Depth.USUAL_LEAST + ", and up to "
                    + Depth.USUAL_MOST + " in a small scan).")
    @Nullable
    Integer samples;

    @Option(
            names = "--backlog",
            paramLabel = "N",
            description =
                    "Also read up to N messages of each queue that a group has yet to finish (default: ${DEFAULT-VALUE}).")
    int backlog = 50_000;

    @Option(
            names = "--watch",
            paramLabel = "SECONDS",
            description = "How long a queue must stand still to count as stuck (default: ${DEFAULT-VALUE}).")
    int watchSeconds = 10;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Stop after this long and report what was seen (default: ${DEFAULT-VALUE}).")
    int timeoutSeconds = 120;

    public ScanCommand(Map<String, String> environment) {
        connection = new ClusterOptions(environment);
    }

    @Override
    public void run(Report report) {
        if (samples != null) {
            Subcommand.requireRange("--samples", samples, 1, 1_000_000);
        }
        Subcommand.requireRange("--backlog", backlog, 0, Integer.MAX_VALUE);
        Subcommand.requireRange("--timeout", timeoutSeconds, 1, ClusterOptions.MAX_SECONDS);
        Subcommand.requireRange(
                "--watch", watchSeconds, 0, group == null ? ClusterOptions.MAX_SECONDS : timeoutSeconds - 1);
        Subcommand.requireNames("--topic and --group", topic, group);
        Judge judge = new Judge();
        connection.withCluster(timeoutSeconds, report, cluster -> scan(cluster, judge, report));
    }

    private void scan(Cluster cluster, Judge judge, Report report) {
        Groups groups = new Groups(cluster, topic, judge, report);
        Collection<String> topics = new ArrayList<>();
        List<String> skipped = new ArrayList<>();
        Predicate<StoredMessage> wanted = message -> true;
        if (group != null) {
            StuckFinder finder = new StuckFinder(new ConsumerGroup(cluster, group), topic, report);
            topics.addAll(groups.addNamed(finder));
            wanted = finder::concerns;
        } else {
            for (String name : topic == null ? cluster.topics() : Collections.singleton(topic)) {
                (topic == null && cluster.isSystemTopic(name) ? skipped : topics).add(name);
            }
            groups.addReadersOf(topics);
        }
        groups.watch(Duration.ofSeconds(watchSeconds));
        Sampler sampler = new Sampler(cluster, judge, report);
        List<TopicSample> sampled = sampler.sample(
                topics,
                samples == null ? Depth.usual() : Depth.exactly(samples),
                backlog,
                groups::positionIn,
                wanted,
                group == null ? message -> false : groups::hasPassed);

        ChainFacts chains = sampler.chains();
        new ScanFacts(groups, sampled, chains, report).describe(group, watchSeconds, skipped);
        NextStep.suggest(groups, sampled, chains, group, topic, connection.commands(), report);
    }
}
