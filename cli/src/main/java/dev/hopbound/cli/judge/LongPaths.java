package dev.hopbound.cli.judge;

import java.nio.CharBuffer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows a long path by its shape alone, for text and keys that no dialect explains. */
public final class LongPaths {
    /** Hopbound writes none longer. */
    private static final int MAX_HARMLESS_LENGTH = 48;
    /** Object identifiers can be as long, but have fewer levels. */
    private static final int MIN_LEVELS = 16;

    private static final Pattern NUMBERS = Pattern.compile("[0-9]++(?:[.^~][0-9]++)*+");
    private static final Pattern WHOLE = Pattern.compile("(?:[^|]{1,255}+\\|)?[0-9][0-9.^~]*+");
    private static final Pattern SHORTENED =
            Pattern.compile("[0-9]\\.[0-9]{1,9}+\\.[0-9]{1,9}+\\.?\\h?(?:\\.\\.\\.|…)");

    private LongPaths() {}

    public static boolean occurIn(String value) {
        return first(value, 0, value.length()) != null;
    }

    /** Returns the first long path in this range, or null. */
    public static @Nullable MatchResult first(CharSequence text, int from, int to) {
        if (to - from <= MAX_HARMLESS_LENGTH) {
            return null;
        }
        for (Matcher numbers = NUMBERS.matcher(text).region(from, to); numbers.find(); ) {
            if (numbers.end() - numbers.start() > MAX_HARMLESS_LENGTH
                    && levelsOf(CharBuffer.wrap(text, numbers.start(), numbers.end())) >= MIN_LEVELS) {
                return numbers;
            }
        }
        return null;
    }

    /** Returns whether the value holds nothing else, so that folding it would lose nothing of the application's. */
    static boolean isWhole(String value) {
        return WHOLE.matcher(value).matches();
    }

    /** Returns whether dotted numbers run into the dots that stand for something left out. */
    public static boolean isShortened(String value) {
        return SHORTENED.matcher(value).find();
    }

    private static long levelsOf(CharSequence path) {
        return 1 + path.chars().filter(c -> !Character.isDigit(c)).count();
    }
}
