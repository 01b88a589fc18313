package dev.hopbound.cli.scan;

import static java.util.Objects.requireNonNull;

import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.stuck.Blockage;
import dev.hopbound.cli.stuck.Blockage.Cause;
import dev.hopbound.cli.stuck.Evidence;
import dev.hopbound.cli.stuck.FailedPops;
import dev.hopbound.cli.stuck.Progress;
import dev.hopbound.cli.stuck.StuckFinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Watches consumer groups, all in one pause, for queues that do not move. */
final class Groups {
    /** A consumer tries a message again after five seconds if the broker would not take it back. */
    private static final Duration FOR_FAILURES = Duration.ofSeconds(10);

    final List<StuckQueue> stuck = new ArrayList<>();

    /** Those that have messages waiting in a topic that none of their consumers reads. */
    final SortedSet<String> unattended = new TreeSet<>();

    int groupsJudged;
    int queuesJudged;

    /** For each queue, the oldest offset that some group has not finished. */
    private final Map<Queue, Long> positions = new HashMap<>();

    private final List<StuckFinder> watched = new ArrayList<>();
    private final Cluster cluster;
    private final @Nullable String topic;
    private final Judge judge;
    private final Report report;
    private final FailedPops pops;
    private int busyQueues;

    Groups(Cluster cluster, @Nullable String topic, Judge judge, Report report) {
        this.cluster = cluster;
        this.topic = topic;
        this.judge = judge;
        this.report = report;
        this.pops = new FailedPops(cluster, topic, report);
    }

    /** Judges every queue of a group, with a consumer or without, and returns its topics. */
    SortedSet<String> addNamed(StuckFinder finder) {
        Progress progress = finder.lookAtNamed();
        add(finder, progress, queue -> true);
        return progress.offsets.keySet().stream()
                .map(queue -> queue.topic)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Judges the groups that read these topics, in the queues for which they have a consumer. */
    void addReadersOf(Collection<String> topics) {
        SortedSet<String> names = new TreeSet<>();
        for (String name : topics) {
            // A retry topic's group is found by the topic whose messages it retries.
            if (topic != null || !name.startsWith(ConsumerGroup.RETRY_PREFIX)) {
                names.addAll(cluster.readersOf(name, report));
            }
        }
        report.step("Asking about " + Report.count(names.size(), "group"));
        for (String name : names) {
            if (cluster.remoting.millisLeft() <= 0) {
                report.error(
                        "The time limit was reached before every group was judged. Raise --timeout, or name a --group.");
                return;
            }
            StuckFinder finder = new StuckFinder(new ConsumerGroup(cluster, name), topic, report);
            Progress progress = finder.look();
            if (cluster.brokers().stream().anyMatch(broker -> progress.connectionsTo(broker).broadcasting)) {
                report.note("The group " + name + " broadcasts, so it keeps its offsets to itself and was not judged.");
                continue;
            }
            Predicate<Queue> attended =
                    queue -> progress.connectionsTo(queue.broker).subscribesTo(queue.topic);
            progress.offsets.forEach((queue, offsets) -> {
                if (!attended.test(queue) && offsets.committed < offsets.end) {
                    unattended.add(name);
                }
            });
            add(finder, progress, attended);
        }
    }

    private void add(StuckFinder finder, Progress progress, Predicate<Queue> wanted) {
        groupsJudged++;
        progress.offsets.keySet().stream().filter(wanted).forEach(queue -> {
            queuesJudged++;
            positions.merge(queue, requireNonNull(unfinishedIn(queue, progress)), Math::min);
        });
        busyQueues += finder.begin(progress, wanted);
        if (finder.isWatching()) {
            watched.add(finder);
        }
        pops.find(finder.group, progress, this::found, copied -> {});
    }

    /** Waits only if some queue has work to do. */
    void watch(Duration watch) {
        if (!watched.isEmpty()) {
            report.step("Watching " + Report.count(busyQueues, "queue") + " for " + watch.getSeconds() + " s");
            cluster.remoting.pause(watch);
        }
        Suspects suspects = new Suspects(cluster);
        for (StuckFinder finder : watched) {
            Progress later = finder.look();
            finder.finish(later, blockage -> {
                StuckQueue found = found(blockage);
                if (blockage.cause == Cause.SIZE_OR_LISTENER) {
                    Queue queue = blockage.message.queue;
                    long end = requireNonNull(later.offsets.get(queue)).end;
                    suspects.add(finder, found, new Evidence(queue, requireNonNull(blockage.holding), end, watch));
                }
            });
            if (groupsJudged == 1) {
                later.offsets
                        .keySet()
                        .forEach(queue ->
                                positions.computeIfPresent(queue, (same, before) -> unfinishedIn(queue, later)));
            }
        }
        if (!suspects.isEmpty()) {
            Duration patience = FOR_FAILURES.plus(watch);
            report.step("Asking the consumers whether their listeners fail, for up to " + patience.getSeconds() + " s");
            suspects.judge(patience, (suspect, evidence) -> {
                if (evidence.passed) {
                    stuck.remove(suspect);
                    if (groupsJudged == 1) {
                        positions.merge(suspect.message.queue, evidence.latest.first + 1, Math::max);
                    }
                } else if (evidence.firstHasFailed) {
                    suspect.blameSize();
                }
            });
        }
    }

    /** What lies before a moved offset is done with, though a consumer may still hold it. */
    private static @Nullable Long unfinishedIn(Queue queue, Progress progress) {
        Long position = progress.positionIn(queue);
        return position == null
                ? null
                : Long.valueOf(Math.max(position, requireNonNull(progress.offsets.get(queue)).committed));
    }

    /** Returns the oldest offset that a group has not finished, or null if none reads the queue. */
    @Nullable
    Long positionIn(Queue queue) {
        return positions.get(queue);
    }

    boolean hasPassed(StoredMessage message) {
        return positions.getOrDefault(message.queue, 0L) > message.offset;
    }

    boolean anyIsStuck() {
        return !stuck.isEmpty();
    }

    private StuckQueue found(Blockage blockage) {
        StuckQueue found = new StuckQueue(blockage, judge);
        stuck.add(found);
        return found;
    }
}
