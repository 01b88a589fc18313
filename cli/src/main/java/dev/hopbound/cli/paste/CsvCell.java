package dev.hopbound.cli.paste;

import java.util.regex.Pattern;

/** A cell of a CSV export, whose quotes are doubled. A cell without any reads as it stands, like other text. */
final class CsvCell extends Layout {
    private static final Pattern OPENING = Pattern.compile("\"(?<![^,;\\t\\n]\")(?=[^\"]*+\"\")");
    private static final Pattern AFTER = Pattern.compile("\\h*+(?:\\n|\\z)|[,;\\t]");

    /** What seemed to be a cell reached this far, and was none. */
    private int skippedTo;

    CsvCell(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int quote, int inside) {
        if (quote < skippedTo) {
            return inside;
        }
        int end = inside;
        while (end < text.length() && (!isQuote(end) || isQuote(end + 1))) {
            end += isQuote(end) ? 2 : 1;
        }
        if (end == text.length() || !isAt(end + 1, AFTER)) {
            skippedTo = end;
            return inside;
        }
        paste.readQuoted(text.subSequence(inside, end).replace("\"\"", "\""), Setting.AMONG_TEXT);
        return paste.claim(quote, end + 1);
    }

    private boolean isQuote(int position) {
        return position < text.length() && text.charAt(position) == '"';
    }
}
