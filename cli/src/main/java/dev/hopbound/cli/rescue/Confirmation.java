package dev.hopbound.cli.rescue;

import dev.hopbound.cli.cluster.Holding;
import dev.hopbound.cli.cluster.Offsets;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.rescue.Plan.Move;
import dev.hopbound.cli.rescue.Plan.Outcome;
import dev.hopbound.cli.stuck.Progress;
import dev.hopbound.cli.stuck.Watcher;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sees whether moved offsets last. A broker shows one at once, but a consumer can overwrite it, and a crash can undo it
 * until the broker has saved it.
 */
final class Confirmation {
    /** A consumer learns of a moved offset with its next pull, and an older client then waits 10 s more. */
    private static final Duration FOR_CONSUMERS = Duration.ofSeconds(60);

    /** An offset that goes back more often is not undone by chance. */
    private static final int MAX_UNDOINGS = 2;

    private final List<Plan> moved;
    private final Duration lasting;
    private final Steps steps;
    private final Report report;
    private final Map<Plan, Long> pastSince = new HashMap<>();
    private final Map<Plan, Integer> undoings = new HashMap<>();

    /** A move counts as a rescue once the group has been past the message for all of {@code lasting}. */
    Confirmation(List<Plan> moved, Duration lasting, Steps steps, Report report) {
        this.moved = moved;
        this.lasting = lasting;
        this.steps = steps;
        this.report = report;
    }

    void await(Watcher watcher) {
        for (Plan plan : moved) {
            // What the plan says of an earlier run's move is found out anew.
            plan.obstacles.clear();
            plan.remedies.clear();
            if (plan.evidence != null && plan.evidence.isStalled() && plan.consumersRun) {
                report.step("Restart the consumer " + plan.evidence.latest.consumer.clientId
                        + " now. It has stopped pulling " + plan.stuck.queue + ".");
            }
        }
        report.step("Waiting for the move to last " + lasting.getSeconds() + " s in "
                + Report.count(moved.size(), "queue"));
        Progress last = watcher.until(FOR_CONSUMERS.plus(lasting), now -> {
            moved.forEach(plan -> follow(plan, now));
            return moved.stream().allMatch(plan -> plan.isSettled() || isUndone(plan, now));
        });
        moved.stream().filter(plan -> !plan.isSettled()).forEach(plan -> explainUnconfirmed(plan, last));
    }

    private void follow(Plan plan, Progress now) {
        if (hasStartedOver(plan, now) && undoings.merge(plan, 1, Integer::sum) <= MAX_UNDOINGS) {
            plan.outcome = Outcome.MOVED;
            report.attempt("Topic " + plan.stuck.queue.topic, () -> steps.moveAgain(plan));
        }
        if (!isPast(plan, now)) {
            pastSince.remove(plan);
        } else if (System.nanoTime() - pastSince.computeIfAbsent(plan, first -> System.nanoTime())
                > lasting.toNanos()) {
            plan.outcome = Outcome.RESCUED;
        }
    }

    /** A broker that has just restarted lists no consumer, so one that ran during the move must be seen to follow. */
    private static boolean isPast(Plan plan, Progress now) {
        Offsets offsets = now.offsets.get(plan.stuck.queue);
        Holding holding = now.holdingIn(plan.stuck.queue);
        return offsets != null
                && offsets.committed >= plan.newOffset
                && (holding == null ? !plan.consumersRun : holding.count == 0 || holding.first >= plan.newOffset);
    }

    /** The offset alone does not tell: an older client commits its old one for some seconds after it has let go. */
    private static boolean hasStartedOver(Plan plan, Progress now) {
        return plan.move == Move.WHILE_RUNNING && hasGoneBack(plan, now) && laggardIn(plan, now) != null;
    }

    /** With no consumer to commit it again, an offset that has gone back stays there. */
    private static boolean isUndone(Plan plan, Progress now) {
        return hasGoneBack(plan, now) && !plan.consumersRun;
    }

    private static boolean hasGoneBack(Plan plan, Progress now) {
        Offsets offsets = now.offsets.get(plan.stuck.queue);
        return offsets != null && offsets.committed < plan.newOffset;
    }

    /** Returns the id of a consumer that still holds a message before the new offset, or null. */
    private static @Nullable String laggardIn(Plan plan, Progress now) {
        Holding holding = now.holdingIn(plan.stuck.queue);
        return holding != null && holding.count > 0 && holding.first < plan.newOffset
                ? holding.consumer.clientId
                : null;
    }

    private static void explainUnconfirmed(Plan plan, Progress last) {
        String laggard = laggardIn(plan, last);
        if (hasGoneBack(plan, last)) {
            plan.fail("The offset did not stay moved: the broker crashed, or a consumer's late commit undid it."
                    + " Finished messages may have come again. The copy is safe. Run this again.");
        } else if (laggard != null) {
            plan.awaitRestartOf(laggard);
        } else {
            plan.hinder(
                    "The offset was moved, but that was not seen to last. The copy is safe. Run this again.",
                    Remedy.FINISH);
        }
    }
}
