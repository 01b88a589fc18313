package dev.hopbound.cli.paste;

import java.nio.CharBuffer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes out the marks that a mail or an issue puts before each quoted line. */
final class QuotedLines {
    private static final Pattern MARK = Pattern.compile("(?md)^\\h{0,8}+>(?:\\h?>){0,16}+\\h?");
    private static final Pattern INTRODUCTION = Pattern.compile("(?:\\A\\s*+|[\\n:：]\\h*+\\n)\\z");

    private QuotedLines() {}

    static PastedText unquote(PastedText text, Consumer<String> notes) {
        PastedText.Builder plain = new PastedText.Builder(text.hadColours());
        Matcher next = MARK.matcher(text);
        int copiedTo = 0;
        int nextLine = -1;
        for (Matcher mark = MARK.matcher(text); mark.find(); ) {
            boolean continues = mark.start() == nextLine;
            nextLine = Math.min(text.length(), text.lineEnd(mark.end()) + 1);
            // A lone one in the midst of text is a value's own, which a wrap has put first in its line.
            if (continues
                    || next.region(nextLine, text.length()).lookingAt()
                    || INTRODUCTION.matcher(text.before(mark.start(), 8)).find()) {
                plain.append(CharBuffer.wrap(text, copiedTo, mark.start()));
                copiedTo = mark.end();
            }
        }
        if (copiedTo == 0) {
            return text;
        }
        notes.accept("Each '>' that starts a line was taken for a mark of quotation, and is not counted.");
        return plain.append(CharBuffer.wrap(text, copiedTo, text.length())).build();
    }
}
