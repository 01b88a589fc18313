package dev.hopbound.cli.rescue;

import static java.util.Objects.requireNonNull;

import dev.hopbound.cli.cluster.Checkpoint;
import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.Holding;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.rescue.Plan.Move;
import dev.hopbound.cli.rescue.Plan.Outcome;
import dev.hopbound.cli.stuck.Blockage;
import dev.hopbound.cli.stuck.Blockage.Cause;
import dev.hopbound.cli.stuck.Evidence;
import dev.hopbound.cli.stuck.FailedPops;
import dev.hopbound.cli.stuck.Progress;
import dev.hopbound.cli.stuck.StuckFinder;
import dev.hopbound.cli.stuck.Watcher;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Finds a group's stuck messages and, if told to, rescues them: look, copy, move, and see that it lasts. */
final class Rescue {
    /** A consumer's pull can wait 20 s at the broker, and one that was lost is given up after 30 s. */
    private static final Duration FOR_EVIDENCE = Duration.ofSeconds(90);

    private final Cluster cluster;
    private final ConsumerGroup group;
    private final StuckFinder finder;
    private final Judge judge;
    private final Consent consent;
    private final Duration watch;
    private final Report report;
    private final Watcher watcher;
    private final PlanFiles planFiles;
    private final Steps steps;
    private final List<Plan> plans = new ArrayList<>();

    /** Popped messages that an earlier run copied, and that the broker still tries to put back. */
    private final List<Checkpoint> copiedPops = new ArrayList<>();

    /** The queues in which consumers were seen to run, which outdates any plan from an earlier run. */
    private final Set<Queue> running = new HashSet<>();

    Rescue(StuckFinder finder, Judge judge, Consent consent, Duration watch, Path saveDir, Report report) {
        this.cluster = finder.group.cluster;
        this.group = finder.group;
        this.finder = finder;
        this.judge = judge;
        this.consent = consent;
        this.watch = watch;
        this.report = report;
        this.watcher = new Watcher(finder);
        this.planFiles = new PlanFiles(group, saveDir);
        this.steps = new Steps(group, saveDir, report);
    }

    /** Changes nothing. */
    void plan(FailedPops pops) {
        Progress first = finder.lookAtNamed();
        first.offsets.keySet().forEach(queue -> resume(queue, first));
        Set<Queue> resumed = plans.stream().map(plan -> plan.stuck.queue).collect(Collectors.toSet());
        List<Blockage> blockages = new ArrayList<>();
        int busy = finder.begin(first, queue -> !resumed.contains(queue));
        if (busy > 0) {
            report.step("Watching " + Report.count(busy, "queue") + " for " + watch.getSeconds() + " s");
            cluster.remoting.pause(watch);
            finder.finish(finder.look(), blockages::add);
        }
        if (!resumed.isEmpty()) {
            // The earlier run had the consumers stopped, so it is no finding that the other queues have none.
            blockages.removeIf(blockage -> blockage.cause == Cause.NO_CONSUMER && !blockage.oversized);
        }
        pops.find(group, first, blockages::add, copiedPops::add);

        Map<Blockage, Evidence> evidence = new HashMap<>();
        for (Blockage blockage : blockages) {
            Queue queue = blockage.message.queue;
            if (blockage.oversized && blockage.holding != null && blockage.holding.count > 0) {
                evidence.put(blockage, new Evidence(queue, blockage.holding, cluster.store.endOffset(queue), watch));
            }
        }
        evidence.values().forEach(watcher::add);
        Progress last = first;
        if (!evidence.isEmpty()) {
            report.step("Asking the consumers what they have finished, for up to "
                    + FOR_EVIDENCE.plus(watch).getSeconds() + " s");
            last = watcher.until(
                    FOR_EVIDENCE.plus(watch), now -> evidence.values().stream().allMatch(Evidence::isComplete));
        }
        Planner planner = new Planner(finder, judge, consent, report);
        for (Blockage blockage : blockages) {
            // A queue that was only slow may have moved on while the consumers were asked.
            Long position = last.positionIn(blockage.message.queue);
            if (blockage.oversized || position == null || position <= blockage.message.offset) {
                plans.add(planner.plan(blockage, evidence.get(blockage), last));
            }
        }
    }

    private void resume(Queue queue, Progress now) {
        if (now.isRunning()) {
            running.add(queue);
            return;
        }
        report.attempt("Topic " + queue.topic, () -> {
            Plan plan = planFiles.read(queue, judge.library);
            if (plan != null) {
                report.step("Going on from what an earlier run saw of " + queue);
                new Fit(judge, consent.toCut).check(plan);
                consent.check(plan, "The earlier run could not tell all that was finished.");
                plans.add(plan);
            }
        });
    }

    /** Carries out what {@link #plan} found. */
    void apply() {
        running.forEach(planFiles::delete);
        plans.stream().filter(plan -> plan.outcome != Outcome.PLANNED).forEach(plan -> watcher.remove(plan.evidence));
        copiedPops.forEach(
                checkpoint -> report.attempt("Topic " + checkpoint.queue.topic, () -> steps.acknowledge(checkpoint)));
        carryOut(Move.NONE, plan -> {
            steps.copy(plan);
            steps.acknowledge(requireNonNull(plan.checkpoint));
            plan.outcome = Outcome.RESCUED;
        });
        carryOut(Move.WHILE_RUNNING, this::rescueRunning);
        confirm(plans);
        List<Plan> needingStop = planned(Move.WHILE_STOPPED);
        if (!needingStop.isEmpty()) {
            awaitStop();
            carryOut(Move.WHILE_STOPPED, this::rescueStopped);
            confirm(needingStop);
        }
    }

    RescueFacts facts() {
        return new RescueFacts(group.name, plans, report);
    }

    private List<Plan> planned(Move move) {
        return plans.stream()
                .filter(plan -> plan.outcome == Outcome.PLANNED && plan.move == move)
                .collect(Collectors.toList());
    }

    private void carryOut(Move move, Consumer<Plan> work) {
        for (Plan plan : planned(move)) {
            plan.outcome = Outcome.FAILED;
            report.attempt("Topic " + plan.stuck.queue.topic, () -> work.accept(plan));
            watcher.remove(plan.evidence);
        }
    }

    private void confirm(List<Plan> candidates) {
        List<Plan> moved = candidates.stream()
                .filter(plan -> plan.outcome == Outcome.MOVED)
                .collect(Collectors.toList());
        if (!moved.isEmpty()) {
            Duration lasting = moved.stream()
                    .map(plan -> cluster.abilitiesOf(plan.stuck.queue.broker).savesOffsetsEvery)
                    .reduce(watch, BinaryOperator.maxBy(Comparator.naturalOrder()))
                    .plusSeconds(1);
            new Confirmation(moved, lasting, steps, report).await(watcher);
            moved.stream().filter(Plan::isSettled).forEach(plan -> planFiles.delete(plan.stuck.queue));
        }
    }

    private void rescueRunning(Plan plan) {
        Queue queue = plan.stuck.queue;
        Evidence evidence = requireNonNull(plan.evidence);
        if (!steps.copyWhile(() -> isStillHeld(plan), plan)) {
            return;
        }
        if (plan.covered != null && plan.repeats == 0) {
            // Move past what the consumer has finished while the copies were sent. If the stuck queue is the retry
            // queue itself, that must include the copies, or the move would deliver them again.
            long end = cluster.store.endOffset(queue);
            evidence.extendTo(end);
            watcher.until(FOR_EVIDENCE, now -> evidence.isComplete());
            plan.catchUp();
            boolean copiesRepeat = queue.topic.equals(plan.retryTopic) && plan.followsTraffic && plan.newOffset < end;
            if (copiesRepeat && !evidence.passed && !consent.toRepeat) {
                plan.fail("The consumer was not seen to finish the copy, which a move would repeat. Run this again.");
                return;
            }
        }
        steps.move(plan);
    }

    /**
     * Looks once more, since a message whose listener has recovered needs no copy. Where it returns false, it has set
     * the outcome.
     */
    private boolean isStillHeld(Plan plan) {
        Progress now = watcher.look();
        Long position = now.positionIn(plan.stuck.queue);
        Holding holding = now.holdingIn(plan.stuck.queue);
        Holding covered = plan.covered;
        if (position != null && position > plan.lastCopiedOffset()) {
            plan.outcome = Outcome.PASSED;
            return false;
        }
        boolean holdsFewer = covered != null
                && holding != null
                && holding.consumer.isSameAs(covered.consumer)
                && (holding.count < covered.count || holding.last < covered.last);
        if (holdsFewer || (position != null && position > plan.stuck.offset)) {
            plan.fail(
                    "The consumer has finished some of these messages meanwhile, so they need no copy. Run this again.");
            return false;
        }
        return true;
    }

    private void rescueStopped(Plan plan) {
        plan.countArrivals(cluster.store.endOffset(plan.stuck.queue));
        long now = steps.committed(plan.stuck.queue);
        plan.copies.removeIf(copy -> copy.original.offset < now);
        if (plan.copies.isEmpty()) {
            plan.move = Move.DONE;
            plan.newOffset = now;
            plan.outcome = Outcome.MOVED;
        } else {
            steps.copy(plan);
            steps.move(plan);
        }
    }

    /** Goes on looking until the consumers are gone, so that what they finish meanwhile is not repeated. */
    private void awaitStop() {
        List<Plan> waiting = planned(Move.WHILE_STOPPED);
        List<Plan> seen = waiting.stream().filter(plan -> plan.evidence != null).collect(Collectors.toList());
        if (seen.isEmpty()) {
            return;
        }
        if (!report.attempt("The plan", () -> seen.forEach(planFiles::write))) {
            waiting.forEach(plan -> plan.outcome = Outcome.FAILED);
            return;
        }
        // The rest of the time is for the move, and for seeing it last.
        Duration patience = Duration.ofMillis(cluster.remoting.millisLeft() * 4 / 5);
        report.step("Stop the consumers of " + group.name + " now, all at once, and leave this running. It waits "
                + patience.getSeconds() + " s for that. Start them when it has ended.");
        Progress last = watcher.until(patience, now -> {
            seen.stream().filter(Plan::catchUp).forEach(planFiles::write);
            return isStopped(now);
        });
        if (!isStopped(last)) {
            for (Plan plan : waiting) {
                planFiles.delete(plan.stuck.queue);
                plan.refuse(
                        "The consumers were not stopped in time. Run this again, and stop them when it says so.",
                        Remedy.again("once you are ready to stop the consumers"));
            }
        }
    }

    private static boolean isStopped(Progress now) {
        return now.failures.isEmpty() && !now.isRunning();
    }
}
