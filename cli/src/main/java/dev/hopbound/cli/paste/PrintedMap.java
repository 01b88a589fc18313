package dev.hopbound.cli.paste;

import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits the inside of a printed map, {@code a=1, b=2}. Nothing in it is escaped, so a comma ends a value only where a
 * space and a new key follow, and not within a value that is one bracketed whole.
 */
final class PrintedMap {
    private static final String KEY = "[^\\s\\h=,\"{}]{1,512}+";
    private static final Pattern FIRST_KEY = Pattern.compile("\\h*+(" + KEY + ")=");
    private static final Pattern NEXT_KEY = Pattern.compile(",(\\h?+)(" + KEY + ")=");
    private static final Pattern KEY_WITH_SPACES = Pattern.compile(", [^=,\"{}]{1,64}+=");
    private static final Pattern WELL_KNOWN_KEY = Pattern.compile("[A-Z_]{3,}|" + Marks.TRACING);

    private static final int MOST_NAMES_COUNTED = 10_000;

    private final String text;
    private final Set<String> recurring;
    private final BitSet breaks;
    private final Consumer<String> doubts;
    private final Map<String, String> properties = new LinkedHashMap<>();
    /** Brackets before this position have been searched for their partner, so that no text is searched twice. */
    private int searchedTo;

    private PrintedMap(Unwrapped unwrapped, Consumer<String> doubts) {
        this.text = unwrapped.text;
        this.breaks = unwrapped.breaks;
        this.doubts = doubts;
        this.recurring = recurringNames(text);
    }

    /**
     * Returns the names that come three times or more. A map has each key once, so these are inside a value, as in a
     * history of errors.
     */
    private static Set<String> recurringNames(String text) {
        Map<String, Integer> counts = new HashMap<>();
        for (Matcher next = NEXT_KEY.matcher(text); next.find() && counts.size() < MOST_NAMES_COUNTED; ) {
            if (!next.group(1).isEmpty()
                    && !WELL_KNOWN_KEY.matcher(next.group(2)).matches()) {
                counts.merge(next.group(2), 1, Integer::sum);
            }
        }
        counts.values().removeIf(count -> count < 3);
        return counts.keySet();
    }

    static Map<String, String> parse(String printed, Consumer<String> doubts) {
        return printed.trim().isEmpty()
                ? new LinkedHashMap<>()
                : new PrintedMap(Unwrapped.of(printed, doubts), doubts).split();
    }

    private Map<String, String> split() {
        Matcher first = FIRST_KEY.matcher(text);
        if (!first.lookingAt()) {
            throw new UnusableInputException("the properties do not start with key=value");
        }
        String key = first.group(1);
        int start = first.end();
        Matcher next = NEXT_KEY.matcher(text);
        for (int from = afterBrackets(start); next.find(from); ) {
            if (endsValue(next, key, start)) {
                put(key, text.substring(start, next.start()));
                key = next.group(2);
                start = next.end();
                from = afterBrackets(start);
            } else {
                from = next.end();
            }
        }
        put(key, text.substring(start));
        return properties;
    }

    private boolean endsValue(Matcher next, String key, int valueStart) {
        String nextKey = next.group(2);
        if (nextKey.equals(key) || properties.containsKey(nextKey) || recurring.contains(nextKey)) {
            return false;
        }
        // A wrap can swallow the space. But in a list such as tracestate's, a comma has none to begin with.
        return !next.group(1).isEmpty()
                || (breaks.get(next.start() + 1)
                        && (WELL_KNOWN_KEY.matcher(nextKey).matches() || !startsList(valueStart, next.start())));
    }

    private boolean startsList(int valueStart, int valueEnd) {
        return FIRST_KEY
                .matcher(text)
                .region(valueStart, Math.min(valueEnd, valueStart + 256))
                .lookingAt();
    }

    /** Returns the end of a value that starts with a bracket and has its partner, else the value's start. */
    private int afterBrackets(int start) {
        int kind = start < searchedTo || start == text.length() ? -1 : "{[(".indexOf(text.charAt(start));
        int depth = 0;
        for (int i = start; kind >= 0 && i < text.length(); i++) {
            searchedTo = i + 1;
            if (text.charAt(i) == text.charAt(start)) {
                depth++;
            } else if (text.charAt(i) == "}])".charAt(kind) && --depth == 0) {
                return i + 1;
            }
        }
        return start;
    }

    private void put(String key, String value) {
        if (KEY_WITH_SPACES.matcher(value).find()) {
            doubts.accept("the value of '" + Terminal.shorten(key)
                    + "' holds ', name=', which was read as part of it and not as another property");
        }
        properties.put(key, value);
        PastedMessage.checkCount(properties);
    }
}
