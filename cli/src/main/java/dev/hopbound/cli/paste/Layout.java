package dev.hopbound.cli.paste;

import dev.hopbound.cli.output.Report;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One way in which messages are printed. A layout looks for a message's end only up to its next opening, so no text is
 * searched more than a fixed number of times.
 */
abstract class Layout {
    static final int NONE = Integer.MAX_VALUE;

    private static final Pattern BLANKS = Pattern.compile("[\\s\\h]++");

    final Paste paste;
    final PastedText text;
    final Findings findings;

    private final Matcher opening;
    private int start = -1;

    Layout(Paste paste, Pattern opening) {
        this.paste = paste;
        this.text = paste.text;
        this.findings = paste.findings;
        this.opening = opening.matcher(text);
    }

    /** Returns where this layout next opens, at or after a position, or {@link #NONE}. Positions never go back. */
    final int nextOpening(int from) {
        if (start < from) {
            start = from < text.length() && opening.find(from) ? opening.start() : NONE;
        }
        return start;
    }

    /** Reads what opens at the position last returned, and returns where the search for other messages goes on. */
    final int readNext() {
        return read(start, opening.end());
    }

    /** Reads the message whose opening was matched in this range, and returns where the search goes on. */
    abstract int read(int openingStart, int openingEnd);

    final int limitAfter(int position) {
        return Math.min(nextOpening(position), text.length());
    }

    /** Returns the brace that closes a map whose inside starts here, or -1. */
    final int closingBrace(int inside, int limit) {
        int depth = 0;
        for (int i = inside; i < limit; i++) {
            if (text.charAt(i) == '{') {
                depth++;
            } else if (text.charAt(i) == '}' && depth-- == 0) {
                return i;
            }
        }
        return -1;
    }

    final Map<String, String> printedMap(int inside, int end) {
        return PrintedMap.parse(text.subSequence(inside, end), findings::note);
    }

    final boolean isAt(int position, Pattern pattern) {
        return pattern.matcher(text).region(position, text.length()).lookingAt();
    }

    /** Reports that the properties which start here do not end, and returns that position. */
    final int cutOff(int inside, int limit) {
        findings.error(Report.format(
                "the properties are cut off: nothing closes them in the %s that follow."
                        + " Loggers and terminals cut long lines; write the output of mqadmin to a file",
                Report.count(limit - inside, "character")));
        return inside;
    }

    /** Returns the first group of the last match, or null. */
    static @Nullable String last(Pattern field, String header) {
        String value = null;
        for (Matcher matcher = field.matcher(header); matcher.find(); ) {
            value = matcher.group(1);
        }
        return value;
    }

    static String withoutBlanks(String text) {
        return BLANKS.matcher(text).replaceAll("");
    }

    /** Returns a pattern for this text with blanks or a line break anywhere in it. */
    static String wrappable(String literal) {
        return literal.chars()
                .mapToObj(c -> (Character.isLetter(c) ? "" : "\\") + (char) c)
                .collect(Collectors.joining("[\\s\\h]*+"));
    }
}
