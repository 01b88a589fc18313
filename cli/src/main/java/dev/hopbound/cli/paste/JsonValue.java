package dev.hopbound.cli.paste;

import dev.hopbound.cli.output.UnusableInputException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds where a JSON value starts and ends among other text, and hands it to {@link JsonMessages}. */
final class JsonValue extends Layout {
    private static final Pattern OPENING = Pattern.compile("\\{\\s*+\"|\\[\\s*+\\{\\s*+\"");
    private static final Pattern LABEL = Pattern.compile("(?i:properties|props)\\h*+[:=]?\\s*+\\z");

    /** No value is looked for before here: it is the rest of a line that held a broken one. */
    private int skippedTo;
    /**
     * How far a broken value seemed to reach. A value that starts before here must end in its own line, or the same
     * text would be searched again and again.
     */
    private int brokenTo;

    JsonValue(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int start, int openingEnd) {
        if (start < skippedTo) {
            return openingEnd;
        }
        List<int[]> wrappedStrings = new ArrayList<>();
        int end = endOfValue(start, wrappedStrings);
        if (paste.isBodyAt(start)) {
            return end >= 0 && wrappedStrings.isEmpty() ? paste.claim(start, end) : skip(start, end, openingEnd);
        }
        try {
            if (end < 0) {
                throw new UnusableInputException("the JSON is cut off, or a quote or bracket in it has no partner");
            }
            Setting setting = paste.settingOf(
                    start, end, LABEL.matcher(text.before(start, 32)).find());
            Reader json = wrappedStrings.isEmpty() ? text.reader(start, end) : unwrapped(start, end, wrappedStrings);
            new JsonMessages(paste, json).read(setting);
            return paste.claim(start, end);
        } catch (UnusableInputException e) {
            boolean wasMessage = Marks.occurIn(text, start, end < 0 ? text.lineEnd(start) : end)
                    || (end < 0
                            && start >= brokenTo
                            && text.lineEnd(start) <= start + 2
                            && Marks.occurIn(text, start, text.length()));
            if (wasMessage) {
                findings.error(String.valueOf(e.getMessage()));
            } else {
                findings.passOver(String.valueOf(e.getMessage()));
            }
            return skip(start, end, openingEnd);
        }
    }

    private int skip(int start, int end, int openingEnd) {
        skippedTo = end >= 0 && text.lineEnd(start) >= end ? end : text.lineEnd(start);
        brokenTo = Math.max(brokenTo, end < 0 ? text.length() : end);
        return openingEnd;
    }

    /** Returns the end of the value, or -1. A string cannot hold a raw line break, so one in it is a wrap. */
    private int endOfValue(int start, List<int[]> wrappedStrings) {
        int depth = 0;
        int stringStart = -1;
        boolean escaped = false;
        boolean wrapped = false;
        for (int i = start; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n') {
                if (start < brokenTo) {
                    return -1;
                }
                wrapped = stringStart >= 0;
            } else if (stringStart < 0) {
                stringStart = c == '"' ? i + 1 : -1;
                depth += c == '{' || c == '[' ? 1 : 0;
                if ((c == '}' || c == ']') && --depth == 0) {
                    return i + 1;
                }
            } else if (c == '"' && !escaped) {
                if (wrapped) {
                    wrappedStrings.add(new int[] {stringStart, i + 1});
                }
                stringStart = -1;
                wrapped = false;
            } else {
                escaped = c == '\\' && !escaped;
            }
        }
        return -1;
    }

    private Reader unwrapped(int start, int end, List<int[]> wrappedStrings) {
        findings.note("line breaks within JSON strings were taken for wraps, and are not counted");
        StringBuilder json = new StringBuilder();
        int copiedTo = start;
        for (int[] string : wrappedStrings) {
            json.append(text, copiedTo, string[0]);
            json.append(Unwrapped.of(text.subSequence(string[0], string[1]), doubt -> {}).text);
            copiedTo = string[1];
        }
        return new StringReader(json.append(text, copiedTo, end).toString());
    }
}
