package dev.hopbound.cli.scan;

import dev.hopbound.cli.chain.ChainFacts;
import dev.hopbound.cli.chain.Chains;
import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.Route;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Samples topics. A part that cannot be read is reported, and the rest is still read. */
final class Sampler {
    private final Cluster cluster;
    private final Judge judge;
    private final Report report;
    private final Chains chains;

    Sampler(Cluster cluster, Judge judge, Report report) {
        this.cluster = cluster;
        this.judge = judge;

        this.report = report;
        this.chains = new Chains(judge, report);
    }

    /**
     * Reads the newest messages of every queue, and up to {@code backlog} more from the position of the slowest group.
     * It judges those that are {@code wanted}. One at risk that the group is {@code doneWith} is only counted.
     */
    List<TopicSample> sample(
            Collection<String> topics,
            Depth depth,
            int backlog,
            Function<Queue, @Nullable Long> positions,
            Predicate<StoredMessage> wanted,
            Predicate<StoredMessage> doneWith) {
        List<TopicSample> samples = new ArrayList<>();
        for (String topic : topics) {
            if (cluster.remoting.millisLeft() <= 0) {
                report.error(Report.format(
                        "The time limit was reached after %,d of %,d topics. Raise --timeout, or name a --topic.",
                        samples.size(), topics.size()));
                break;
            }
            TopicSample sample = new TopicSample(topic);
            samples.add(sample);
            report.step(Report.format("[%d/%d] %s", samples.size(), topics.size(), topic));
            report.attempt("Topic " + topic, () -> {
                List<Queue> queues = queuesOf(topic, topics.size() == 1);
                long shares = (long) topics.size() * queues.size();
                sample.queues = queues.size();
                Consumer<StoredMessage> take = message -> {
                    if (wanted.test(message)) {
                        int hops = judge.hopsOf(message.properties);
                        sample.add(message, hops, judge, doneWith.test(message));
                        chains.add(message, hops, doneWith.test(message));
                    }
                };
                endsOf(queues)
                        .forEach((queue, end) -> report.attempt(
                                "Topic " + topic,
                                () -> read(queue, end, depth, shares, backlog, positions.apply(queue), take)));
            });
        }
        return samples;
    }

    /** Returns the chains among the messages that were sampled. */
    ChainFacts chains() {
        ChainFacts facts = chains.measure(this::readAgain, System.currentTimeMillis());
        facts.addGroups(topic -> cluster.readersOf(topic, report));
        return facts;
    }

    private @Nullable StoredMessage readAgain(Queue queue, long offset) {
        StoredMessage message = cluster.store.messageAt(queue, offset);
        return message != null && message.offset == offset
                ? message
                : cluster.store.messageAt(queue, cluster.store.indexAtOrBefore(queue, offset));
    }

    /**
     * Notes the end of every queue before any is read. Otherwise a fast loop's newest rounds would all come from the
     * last queue.
     */
    private Map<Queue, Long> endsOf(List<Queue> queues) {
        Map<Queue, Long> ends = new LinkedHashMap<>();
        queues.forEach(
                queue -> report.attempt("Topic " + queue.topic, () -> ends.put(queue, cluster.store.endOffset(queue))));
        return ends;
    }

    private void read(
            Queue queue,
            long end,
            Depth depth,
            long shares,
            int backlog,
            @Nullable Long position,
            Consumer<StoredMessage> consumer) {
        long first = cluster.store.firstOffset(queue, end);
        long leastFrom = Math.max(first, end - depth.least);
        AtomicLong bytes = new AtomicLong();
        cluster.store.read(queue, leastFrom, end, consumer.andThen(message -> bytes.addAndGet(message.recordBytes())));
        long newestFrom = Math.max(first, leastFrom - depth.furtherIn(shares, bytes.get()));
        if (position != null && position < newestFrom) {
            long from = Math.max(first, position);
            long to = Math.min(newestFrom, from + backlog);
            cluster.store.read(queue, from, to, consumer);
            if (to < newestFrom) {
                report.error("In " + queue + ", " + Report.count(newestFrom - to, "message")
                        + " that a group has yet to reach went unread. Raise --backlog.");
            }
        }
        cluster.store.read(queue, newestFrom, leastFrom, consumer);
    }

    private List<Queue> queuesOf(String topic, boolean only) {
        Route route = cluster.route(topic);
        if (route == null) {
            throw new UnusableInputException("The name server knows no such topic.");
        }
        // Older brokers make dead-letter topics unreadable, and nothing in one is on its way anywhere.
        Consumer<String> remark =
                topic.startsWith(ConsumerGroup.DEAD_LETTER_PREFIX) && !only ? report::note : report::error;
        route.unreadable.forEach(part -> remark.accept("Topic " + topic + ": " + part + ", were not read."));
        for (Queue queue : route.readable) {
            if (!queue.broker.master) {
                report.note(
                        "The master of " + queue.broker.name + " is down. Its replica may lack the newest messages.");
            }
        }
        return route.readable;
    }
}
