package dev.hopbound.cli.judge;

import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Names the keys that fill a message or grow, and what bounds each. No sentence has a size in it, so that those on many
 * messages are equal and a scan prints each once.
 */
public final class Advice {
    private static final int MAX_SENTENCES = 8;
    private static final Pattern FROM_FIRST_DIGIT = Pattern.compile("(?s)[0-9].*");

    private final Judge judge;
    private final Contents contents;
    private final Limit limit;
    private final Map<String, String> newest;
    private final Map<String, Treatment> treatments;

    private Advice(Judge judge, Contents contents, Limit limit) {
        this.judge = judge;
        this.contents = contents;
        this.limit = limit;
        newest = contents.newest();
        treatments = judge.library.treatmentsOf(contents, limit);
    }

    /** Returns the sentences, with that on the largest key first. */
    public static List<String> on(Contents contents, Limit limit, Judge judge) {
        Advice advice = new Advice(judge, contents, limit);
        List<String> sentences = new ArrayList<>();
        List<String> unnamed = new ArrayList<>();
        List<String> keys = new ArrayList<>(contents.keys());
        keys.sort(Comparator.comparingInt(key -> -limit.sizeOf(contents, key)));
        for (String key : keys) {
            String sentence = advice.onKey(key);
            if (sentence != null) {
                sentences.add(Report.format(sentence, Terminal.shorten(key), ruleFor(key)));
            } else if (advice.treatments.get(key) == Treatment.UNTOUCHED) {
                unnamed.add(key);
            }
        }
        sentences.addAll(advice.onNumberedKeys(unnamed));
        return sentences.stream().limit(MAX_SENTENCES).collect(Collectors.toList());
    }

    private static String ruleFor(String key) {
        return Trims.of(key, Library.LARGE_BYTES).rules().get(0);
    }

    /** Returns a format that takes the key and a rule for it, or null if there is nothing to say. */
    private @Nullable String onKey(String key) {
        String value = newest.getOrDefault(key, "");
        Treatment treatment = treatments.getOrDefault(key, Treatment.UNTOUCHED);
        if (treatment == Treatment.FOLDED) {
            return "'%s' holds a long path. Hopbound folds it by default.";
        } else if (treatment == Treatment.NEWEST_KEPT) {
            return "'%s' has piled up. Hopbound keeps only its newest value by default.";
        } else if (treatment == Treatment.MEMBERS_KEPT_ONCE) {
            return "'%s' repeats its members. Hopbound keeps each once by default.";
        } else if (judge.canBeDeclared(key, value)) {
            return "Hopbound does not know the key '%s'. Name it in otel.hopbound.path.keys to have its path folded.";
        } else if (judge.isUnknownPath(key, value)) {
            return "The path in '%s' is part of a longer value, or under no header's name, so Hopbound leaves it alone."
                    + " Keep it under a key of its own, and name that in otel.hopbound.path.keys.";
        }
        boolean repeated = contents.countOf(key) >= Library.MANY_VALUES;
        if (!repeated && contents.bytesUnder(key) <= Library.LARGE_BYTES) {
            return null;
        } else if (treatment == Treatment.BUDGETED) {
            return "'%s' is large. Hopbound keeps it within a budget by default.";
        } else if (treatment == Treatment.TRIMMED) {
            return "'%s' is bounded by your rule in otel.hopbound.trim.";
        } else if (treatment == Treatment.ROCKETMQS_OWN) {
            return "'%s' is large, and RocketMQ routes, filters or finds messages by it. Have the sender put less in it.";
        }
        return "'%s' is " + (repeated ? "repeated" : "large") + ", and Hopbound does not change it by default."
                + " If resends add to it, bound it with otel.hopbound.trim=%s";
    }

    /** Some frameworks keep a history as error-1, error-2 and so on, of which none is large. */
    private List<String> onNumberedKeys(List<String> keys) {
        Map<String, Integer> sizes = new LinkedHashMap<>();
        for (String key : keys) {
            String start = FROM_FIRST_DIGIT.matcher(key).replaceFirst("");
            if (!start.equals(key)) {
                sizes.merge(start, limit.sizeOf(contents, key), Integer::sum);
            }
        }
        return sizes.entrySet().stream()
                .filter(size -> size.getValue() > Library.MANY_VALUES * Library.LARGE_BYTES)
                .map(
                        size -> "The numbered keys '" + Terminal.shorten(size.getKey())
                                + "*' add up. A trim rule shortens each but removes none, so have the sender drop the old ones.")
                .collect(Collectors.toList());
    }
}
