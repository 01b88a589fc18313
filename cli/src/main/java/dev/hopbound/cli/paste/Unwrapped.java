package dev.hopbound.cli.paste;

import dev.hopbound.cli.output.Report;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** One long line that a terminal, an editor or a chat window broke up, joined again. */
final class Unwrapped {
    /** The break before such a line is the value's own. */
    private static final Pattern STACK_FRAME = Pattern.compile("\\t(at |\\.\\.\\. \\d)|Caused by: ");

    final String text;
    /** The positions in {@link #text} where a line started. */
    final BitSet breaks;

    private Unwrapped(String text, BitSet breaks) {
        this.text = text;
        this.breaks = breaks;
    }

    /**
     * Joins the lines. A single blank at a line's edge is kept. Several, or one on every line, are an indent or
     * padding, and go.
     */
    static Unwrapped of(String wrapped, Consumer<String> doubts) {
        BitSet breaks = new BitSet();
        if (wrapped.indexOf('\n') < 0) {
            return new Unwrapped(wrapped, breaks);
        }
        StringBuilder joined = new StringBuilder(wrapped.length());
        int wraps = 0;
        int indents = 0;
        int pads = 0;
        for (int i = wrapped.indexOf('\n'); i >= 0; i = wrapped.indexOf('\n', i + 1)) {
            wraps++;
            indents += isBlank(wrapped, i + 1) ? 1 : 0;
            pads += isBlank(wrapped, i - 1) ? 1 : 0;
        }
        for (int start = 0, end; start <= wrapped.length(); start = end + 1) {
            end = lineEnd(wrapped, start);
            boolean indented = start > 0 && (isBlank(wrapped, start + 1) || (wraps > 1 && indents == wraps));
            boolean padded = end < wrapped.length() && (isBlank(wrapped, end - 2) || (wraps > 1 && pads == wraps));
            if (start > 0 && STACK_FRAME.matcher(wrapped).region(start, end).lookingAt()) {
                joined.append('\n');
                indented = false;
            }
            int from = start;
            int to = end;
            while (indented && from < to && isBlank(wrapped, from)) {
                from++;
            }
            while (padded && from < to && isBlank(wrapped, to - 1)) {
                to--;
            }
            breaks.set(joined.length());
            joined.append(wrapped, from, to);
        }
        doubts.accept(Report.format(
                "%,d lines were joined as one wrapped line. Line breaks, and spaces lost at them, are not counted",
                wraps + 1));
        return new Unwrapped(joined.toString(), breaks);
    }

    private static int lineEnd(String text, int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }

    private static boolean isBlank(String text, int index) {
        return index >= 0 && index < text.length() && " \t\u00a0".indexOf(text.charAt(index)) >= 0;
    }
}
