package dev.hopbound.cli;

import java.util.BitSet;
import java.util.function.Consumer;

/** One long line that a terminal, an editor or a chat window broke up, joined again. */
final class Unwrapped {
    final String text;
    /** The positions in {@link #text} where a line started. */
    final BitSet breaks;

    private Unwrapped(String text, BitSet breaks) {
        this.text = text;
        this.breaks = breaks;
    }

    /** A blank at the edge of a line is the text's own, unless there are more, or the line beside has one too. */
    static Unwrapped of(String wrapped, Consumer<String> doubts) {
        BitSet breaks = new BitSet();
        if (wrapped.indexOf('\n') < 0) {
            return new Unwrapped(wrapped, breaks);
        }
        StringBuilder joined = new StringBuilder(wrapped.length());
        int lines = 0;
        for (int start = 0, previous = 0, end; start <= wrapped.length(); previous = start, start = end + 1) {
            end = lineEnd(wrapped, start);
            int nextEnd = lineEnd(wrapped, end + 1);
            boolean indented = start > 0
                    && (isBlank(wrapped, start + 1)
                            || (previous > 0 && isBlank(wrapped, previous))
                            || isBlank(wrapped, end + 1));
            boolean padded = end < wrapped.length()
                    && (isBlank(wrapped, end - 2) || isBlank(wrapped, start - 2) || isBlank(wrapped, nextEnd - 1));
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
            lines++;
        }
        doubts.accept(Report.format(
                "%,d lines were joined as one wrapped line. Line breaks, and spaces lost at them, are not counted",
                lines));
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
