package dev.hopbound.cli.rescue;

import dev.hopbound.cli.judge.Advice;
import dev.hopbound.cli.judge.Contents;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.judge.Treatment;
import dev.hopbound.cli.judge.Trims;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Refuses a plan with a copy that is too large, and finds the path keys and trim rules with which it would fit. */
final class Fit {
    private static final String FILTERED =
            "The group's filter may read a property that --trim would cut, and then pass over the copy.";

    private final Judge judge;
    private final Trims given;

    Fit(Judge judge, Trims given) {
        this.judge = judge;
        this.given = given;
    }

    void check(Plan plan) {
        if (plan.copies.stream().flatMap(copy -> copy.cutKeys.stream()).anyMatch(plan.filteredOn)) {
            plan.refuse(FILTERED, Remedy.NONE);
            return;
        }
        List<Copy> unfit = plan.copies.stream().filter(copy -> !copy.fits()).collect(Collectors.toList());
        if (unfit.isEmpty()) {
            return;
        }
        List<String> pathKeys = new ArrayList<>();
        Trims trims = Trims.NONE;
        for (Copy copy : unfit) {
            List<String> unknown = judge.keysToDeclare(copy.properties);
            Trims needed = trimsFor(copy, unknown);
            if (needed == null) {
                plan.refuse(sizeOf(copy) + "No trim rule would be enough. " + adviceOn(copy), Remedy.NONE);
                return;
            }
            pathKeys.addAll(unknown);
            trims = trims.and(needed);
        }
        Copy first = unfit.get(0);
        if (trims.rules().isEmpty()) {
            plan.refuse(sizeOf(first) + adviceOn(first), Remedy.declaring(pathKeys));
            return;
        }

        List<String> cut = keysCutBy(trims, plan);
        if (cut.stream().anyMatch(plan.filteredOn)) {
            plan.refuse(sizeOf(first) + FILTERED, Remedy.NONE);
            return;
        }
        String names =
                cut.stream().map(key -> "'" + Terminal.shorten(key) + "'").collect(Collectors.joining(", "));
        plan.refuse(
                sizeOf(first) + "The application's own properties are changed only if you say so. Add"
                        + trims.asOptions()
                        + " to cut the middle out of " + names + " in the copy. The saved original stays whole.",
                Remedy.trimming(pathKeys, trims));
    }

    private static String sizeOf(Copy copy) {
        return Report.format(
                "Compaction would not make it fit: %,d bytes would be left, of %,d that are safe, and the largest property is %s. ",
                copy.bytes(), Library.BUDGET, Terminal.shorten(Judge.largestKey(copy.properties)));
    }

    private String adviceOn(Copy copy) {
        return String.join(" ", Advice.on(Contents.of(copy.properties), Limit.BROKER, judge));
    }

    /** Cuts the largest properties first, and no more of them than it must. Each guess is tried on the message itself. */
    private @Nullable Trims trimsFor(Copy copy, List<String> pathKeys) {
        if (copy.fitsWithout(pathKeys)) {
            return Trims.NONE;
        }
        Map<String, Treatment> treatments = judge.library.treatmentsOf(Contents.of(copy.properties), Limit.BROKER);
        List<Map.Entry<String, String>> largestFirst = copy.properties.entrySet().stream()
                .filter(property -> !pathKeys.contains(property.getKey()))
                .filter(property -> treatments.get(property.getKey()) == Treatment.UNTOUCHED
                        || treatments.get(property.getKey()) == Treatment.TRIMMED)
                .sorted(Comparator.comparingInt(property -> -Library.bytesOf(property.getValue())))
                .collect(Collectors.toList());
        for (int bytes = Library.LARGE_BYTES; bytes >= Trims.MIN_BYTES; bytes /= 2) {
            Trims trims = Trims.NONE;
            for (Map.Entry<String, String> property : largestFirst) {
                if (Library.bytesOf(property.getValue()) > bytes) {
                    trims = trims.and(Trims.of(property.getKey(), bytes));
                    if (new Copy(copy.original, new Library(given.and(trims))).fitsWithout(pathKeys)) {
                        return trims;
                    }
                }
            }
        }
        return null;
    }

    /** A rule that ends in a star can reach more keys than the one that it was made for. */
    private List<String> keysCutBy(Trims trims, Plan plan) {
        Library library = new Library(given.and(trims));
        return plan.copies.stream()
                .flatMap(copy -> new Copy(copy.original, library).cutKeys.stream())
                .distinct()
                .collect(Collectors.toList());
    }
}
