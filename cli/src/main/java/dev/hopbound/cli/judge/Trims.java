package dev.hopbound.cli.judge;

import dev.hopbound.cli.output.Commands;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Trim rules as a command line has them. Immutable. */
public final class Trims {
    public static final Trims NONE = new Trims();

    /** As much of a key's start as reads back the same from a rule, and cannot be taken for an option. */
    private static final Pattern NAMEABLE = Pattern.compile("(?![-'\" ])[^\\p{Cc}*=,\\\\]{0,128}(?<! )|");

    private final Map<String, Integer> limits = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private Trims() {}

    /** Reads rules as typed, or as the tool printed them on a terminal that cannot show a key. */
    public static Trims parse(String option, List<String> arguments) {
        List<String> typed = arguments.stream().map(Terminal::unescape).collect(Collectors.toList());
        Trims trims = new Trims();
        try {
            for (String rule : Library.checkedRules(option, typed)) {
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
