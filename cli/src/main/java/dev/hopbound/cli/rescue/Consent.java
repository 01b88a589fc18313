package dev.hopbound.cli.rescue;

import dev.hopbound.cli.judge.Trims;
import dev.hopbound.cli.output.Report;

/** What the operator has accepted. Nothing here accepts the loss of a message. */
final class Consent {
    private final boolean toReorder;
    final boolean toRepeat;
    final Trims toCut;

    Consent(boolean toReorder, boolean toRepeat, Trims toCut) {
        this.toReorder = toReorder;
        this.toRepeat = toRepeat;
        this.toCut = toCut;
    }

    /** Refuses a plan that would reorder or repeat messages, unless the operator has accepted that. */
    void check(Plan plan, String whyRepeats) {
        if (plan.ordered && !toReorder) {
            plan.refuse(
                    "The group is ordered, and the copy would come after later messages. Add --allow-reorder to accept that.",
                    Remedy.REORDER);
        }
        if (plan.repeats > 0 && !toRepeat) {
            plan.refuse(
                    whyRepeats + " Or add --allow-repeats, to accept that up to "
                            + Report.count(plan.repeats, "message") + " may be processed again.",
                    Remedy.REPEATS);
        }
    }
}
