package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.LongPaths;
import dev.hopbound.cli.output.Report;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Pasted text. Each {@link Layout} reads the messages that are printed its way, in the order of the text and in linear
 * time.
 */
public final class Paste {
    static final String CUT_BEFORE_PROPERTIES = "the message is cut off before its properties";

    private static final int MAX_QUOTING = 3;
    private static final int HEADER_LENGTH = 4_096;
    private static final int NEIGHBOURHOOD = 32;
    private static final Pattern BODY_LABEL = Pattern.compile("(?:BODY:|, body=|\\[payload=)\\s*+\\z");
    private static final Pattern LINE_START = Pattern.compile("(?:\\A|\\n)\\h*+\\z");
    private static final Pattern LINE_END = Pattern.compile("[\\h,;]*+(?:\\n|\\z)");
    private static final Pattern LABEL_ALONE = Pattern.compile("\\s*+(?i:properties|props)\\h*+[:=]?\\s*+");

    final PastedText text;

    final Findings findings;
    /** What is known of a map that makes up the whole text. */
    private final Setting whole;
    /** How many JSON strings or CSV cells this text lies within. Lines are counted only at 0, in the input itself. */
    private final int quoting;

    private int countedTo;
    private int claimedTo;
    private int previousEnd;
    private int startOfUnfinished = -1;
    private int lineOfUnfinished;

    private Paste(PastedText text, Findings findings, Setting whole, int quoting) {
        this.text = text;
        this.findings = findings;
        this.whole = whole;
        this.quoting = quoting;
    }

    /**
     * Hands on each message, and reports what could not be judged.
     *
     * @param vouched whether the user says that each map in the text is a message's properties
     */
    public static void read(
            PastedText input, boolean vouched, Judge judge, Report report, Consumer<PastedMessage> consumer) {
        PastedText text = ContainerLog.unwrap(QuotedLines.unquote(input, report::note));
        if (text.hadColours()) {
            report.note("Terminal colour codes were taken out and are not counted.");
        }
        Findings findings = new Findings(vouched, judge, report, consumer);
        new Paste(text, findings, Setting.ALONE, 0).readAll();
        findings.finish(text);
    }

    static boolean mayQuoteMessage(String value) {
        return value.indexOf('{') >= 0 || value.contains(" [") || value.contains("=map[");
    }

    /** Reads the content of a JSON string or a CSV cell, as a structured log keeps a printed message in one. */
    void readQuoted(String value, Setting setting) {
        if (quoting < MAX_QUOTING && mayQuoteMessage(value)) {
            new Paste(PastedText.of(value), findings, setting, quoting + 1).readAll();
        } else {
            findings.checkUnjudged(value);
        }
    }

    private void readAll() {
        // Where two layouts open at the same position, the earlier in this list reads.
        List<Layout> layouts = Arrays.asList(
                new MessageStart(this),
                new AdminTable(this),
                new JavaMessage(this),
                new GoMessage(this),
                new GrpcMessage(this),
                new SpringMessage(this),
                new KafkaRecord(this),
                new CsvCell(this),
                new JsonValue(this),
                new BareMap(this),
                new KafkaConsole(this));
        for (int position = 0; ; ) {
            int from = position;
            Layout first = Collections.min(layouts, Comparator.comparingInt(layout -> layout.nextOpening(from)));
            if (first.nextOpening(from) == Layout.NONE) {
                break;
            }
            countLinesTo(first.nextOpening(from));
            position = first.readNext();
        }
        reportUnfinished();
        claim(text.length(), text.length());
    }

    private void countLinesTo(int position) {
        for (; quoting == 0 && countedTo < position; countedTo++) {
            findings.line += text.charAt(countedTo) == '\n' ? 1 : 0;
        }
    }

    /** Records that a message starts here, so that it is missed if its properties never come. */
    void expectProperties(int position) {
        reportUnfinished();
        startOfUnfinished = position;
        lineOfUnfinished = findings.line;
    }

    /** Like {@link #propertiesFound}, for a layout that prints the body between a message's start and here. */
    boolean propertiesFoundAfterBody(int position) {
        if (startOfUnfinished >= 0) {
            claim(startOfUnfinished, position);
        }
        return propertiesFound(position);
    }

    /** Returns whether a message had started. */
    boolean propertiesFound(int position) {
        boolean expected = startOfUnfinished >= 0;
        startOfUnfinished = -1;
        previousEnd = position;
        return expected;
    }

    private void reportUnfinished() {
        if (startOfUnfinished >= 0) {
            findings.error(lineOfUnfinished, CUT_BEFORE_PROPERTIES);
        }
    }

    /**
     * Marks a range as understood, and returns its end. A long path between it and the range before is reported, as it
     * belongs to no message.
     */
    int claim(int start, int end) {
        MatchResult stray = findings.hasStrayPath() ? null : LongPaths.first(text, claimedTo, start);
        if (stray != null) {
            findings.strayPath(quoting > 0 ? findings.line : lineOf(stray.start()));
        }
        claimedTo = Math.max(claimedTo, end);
        return end;
    }

    /** Like {@link #claim}, for a body that fills the rest of the line. */
    void claimRestOfLine(int start) {
        if (start > claimedTo) {
            claim(start, text.lineEnd(start));
        }
    }

    private int lineOf(int position) {
        return 1 + (int) text.chars().limit(position).filter(c -> c == '\n').count();
    }

    /** Returns the text since the previous message's properties, as far as it can be this message's. */
    String headerBefore(int position) {
        return text.before(position, Math.min(HEADER_LENGTH, position - previousEnd));
    }

    boolean isBodyAt(int position) {
        return BODY_LABEL.matcher(text.before(position, NEIGHBOURHOOD)).find();
    }

    /** Returns what the text around the map in this range says about it. */
    Setting settingOf(int start, int end, boolean labelled) {
        String before = text.before(start, NEIGHBOURHOOD);
        boolean endsLine = LINE_END.matcher(text).region(end, text.length()).lookingAt();
        if (labelled) {
            // Someone who pastes only the label and the map has said what it is.
            return start < NEIGHBOURHOOD
                            && endsLine
                            && LABEL_ALONE.matcher(before).matches()
                    ? Setting.MESSAGE
                    : Setting.LABELLED;
        }
        return endsLine && LINE_START.matcher(before).find() ? whole : Setting.AMONG_TEXT;
    }
}
