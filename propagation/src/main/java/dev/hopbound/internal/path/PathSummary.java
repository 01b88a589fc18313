package dev.hopbound.internal.path;

import dev.hopbound.internal.text.Ascii;

/** A path for people: its head and tail with repeated levels counted, as in {@code 1×3.3.1×12 … 1.3.5}. */
final class PathSummary {
    /** The characters read at each end. */
    private static final int WINDOW = 48;

    private PathSummary() {}

    /** @param checked whether every character is known to be fit for a log. Otherwise only digits are shown */
    static String of(String text, int start, int end, boolean checked) {
        StringBuilder out = new StringBuilder(WINDOW);
        if (end - start <= 2 * WINDOW) {
            appendRuns(text, start, end, checked, out);
            return out.toString();
        }
        // Each window shrinks to whole levels, unless it lies within one.
        int headEnd = start + WINDOW;
        while (headEnd > start && !CallPath.isSeparator(text.charAt(headEnd))) {
            headEnd--;
        }
        int tailStart = levelEnd(text, end - WINDOW - 1, end) + 1;
        appendRuns(text, start, headEnd == start ? start + WINDOW : headEnd, checked, out);
        out.append(" … ");
        appendRuns(text, tailStart >= end ? end - WINDOW : tailStart, end, checked, out);
        return out.toString();
    }

    private static void appendRuns(String text, int start, int end, boolean checked, StringBuilder out) {
        for (int level = start; level < end; ) {
            int length = levelEnd(text, level, end) - level;
            int runEnd = level + length;
            int count = 1;
            while (length > 0 && repeats(text, level, length, runEnd, end)) {
                runEnd += 1 + length;
                count++;
            }
            for (int i = level; i < level + length; i++) {
                out.append(checked || Ascii.isDigit(text.charAt(i)) ? text.charAt(i) : '?');
            }
            if (count > 1) {
                out.append('×').append(count);
            }
            if (runEnd < end) {
                out.append(text.charAt(runEnd));
            }
            level = runEnd + 1;
        }
    }

    private static boolean repeats(String text, int level, int length, int dot, int end) {
        return dot < end
                && text.charAt(dot) == '.'
                && levelEnd(text, dot + 1, end) == dot + 1 + length
                && text.regionMatches(level, text, dot + 1, length);
    }

    private static int levelEnd(String text, int start, int end) {
        int i = start;
        while (i < end && !CallPath.isSeparator(text.charAt(i))) {
            i++;
        }
        return i;
    }
}
