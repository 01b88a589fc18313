package dev.hopbound.cli.judge;

import dev.hopbound.cli.output.Commands;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.internal.carrier.Cut;
import dev.hopbound.internal.carrier.TrimRules;
import dev.hopbound.internal.text.SettingText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Trim rules as a command line has them. Immutable. */
public final class Trims {
    public static final Trims NONE = new Trims();

    /** The lowest limit that a rule can have. */
    public static final int MIN_BYTES = TrimRules.MIN_BYTES;

    /** A cut value is at most this far below its limit, for the digits of its mark and for whole characters. */
    private static final int CUT_SLACK = 20;

    /** As much of a key's start as reads back the same from a rule, and cannot be taken for an option. */
    private static final Pattern NAMEABLE = Pattern.compile("(?![-'\" ])[^\\p{Cc}*=,\\\\]{0,128}(?<! )|");

    private final Map<String, Integer> limits = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private Trims() {}

    /** Reads rules as typed, or as the tool printed them on a terminal that cannot show a key. */
    public static Trims parse(String option, List<String> arguments) {
        Trims trims = new Trims();
        try {
            for (String rule : checked(option, arguments)) {
                int equals = rule.lastIndexOf('=');
                trims.limits.put(
                        rule.substring(0, equals).trim(),
                        Integer.valueOf(rule.substring(equals + 1).trim()));
            }
        } catch (IllegalArgumentException badRule) {
            throw new UnusableInputException(badRule.getMessage() + ".");
        }
        return trims;
    }

    private static List<String> checked(String option, List<String> arguments) {
        List<String> rules = new ArrayList<>();
        for (String argument : arguments) {
            List<String> items = SettingText.items(option, Terminal.unescape(argument));
            // An empty argument stays, for the library to refuse.
            rules.addAll(items.isEmpty() ? Collections.singletonList(argument) : items);
        }
        TrimRules.parse(option, rules);
        return rules;
    }

    /** Returns whether some trim rule makes {@code cut} of {@code whole}. */
    public static boolean isCutOf(String whole, String cut) {
        int bytes = Library.bytesOf(cut);
        return !cut.equals(whole)
                && IntStream.rangeClosed(bytes, bytes + CUT_SLACK)
                        .anyMatch(limit ->
                                limit >= MIN_BYTES && Cut.to(limit, whole).equals(cut));
    }

    /** Returns one rule for this key, or for its start if a rule cannot spell it. */
    public static Trims of(String key, int bytes) {
        Matcher nameable = NAMEABLE.matcher(key);
        String start = nameable.lookingAt() ? nameable.group() : "";
        Trims trims = new Trims();
        trims.limits.put(start.equals(key) && !key.isEmpty() ? key : start + '*', bytes);
        return trims;
    }

    /** Returns the rules of both, with the lower limit where they name the same key. */
    public Trims and(Trims others) {
        Trims both = new Trims();
        both.limits.putAll(limits);
        others.limits.forEach((key, bytes) -> both.limits.merge(key, bytes, Math::min));
        return both;
    }

    /** Returns each as {@code KEY=BYTES}. */
    public List<String> rules() {
        List<String> rules = new ArrayList<>();
        limits.forEach((key, bytes) -> rules.add(key + '=' + bytes));
        return rules;
    }

    /** Returns the rules as {@code --trim} options for a shell, each after a space. */
    public String asOptions() {
        return rules().stream().map(rule -> " --trim " + Commands.quoted(rule)).collect(Collectors.joining());
    }
}
