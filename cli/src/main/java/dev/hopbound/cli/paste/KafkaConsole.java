package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Contents;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of Kafka's console consumer with {@code print.headers=true}: any of time, partition and offset, then the
 * headers as {@code a:1,b:2}, then key and value, with tabs between. Nothing in it is escaped.
 */
final class KafkaConsole extends Layout {
    private static final String KEY = "[A-Za-z_][\\w.-]{0,254}+:";
    private static final String NO_HEADERS = "NO_HEADERS";
    private static final Pattern OPENING = Pattern.compile("(?<![^\\n])(?:(?:NO_TIMESTAMP"
            + "|(?:CreateTime|LogAppendTime|Partition|Offset|Delivery|Epoch):[-\\w]{1,20}+)\\h++){0,6}+"
            + "(?=" + NO_HEADERS + "\\h|" + KEY + "\\S)");
    private static final Pattern NEXT_HEADER = Pattern.compile(",(?=" + KEY + ")");
    /** A number in binary, whose bytes may be those of a tab or a line break. */
    private static final Pattern NUMBER = Pattern.compile("(?s):\\x00.{0,7}?(?=," + KEY + ")");
    /** A line break within a stack trace, or at its end. */
    private static final Pattern TRACE_GOES_ON =
            Pattern.compile("\\n(?:\\h*+(?:at |\\.\\.\\. |Suppressed: |Caused by: )|(?=[,\\t]))");

    private static final Pattern PARTITION = Pattern.compile("Partition:([0-9]++)");
    private static final Pattern OFFSET = Pattern.compile("Offset:([0-9]++)");

    KafkaConsole(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int lineStart, int start) {
        boolean labelled = start > lineStart;
        int end = endOfHeaders(start);
        if (end < 0) {
            return labelled ? cutOff(start, text.lineEnd(start)) : lineStart + 1;
        }
        String printed = text.subSequence(start, end);
        String before = text.subSequence(lineStart, start);
        int outcomes = findings.outcomes();
        findings.attempt(() -> {
            Contents headers = printed.equals(NO_HEADERS) ? new Contents() : split(printed);
            boolean marked = headers.count() == 0 || Marks.areATracers(headers.keys());
            if (labelled || findings.acceptsAsRecord(headers, marked && text.charAt(end) == '\t')) {
                Place place = Place.onKafka(null, last(PARTITION, before), last(OFFSET, before));
                findings.take(PastedMessage.onKafka(headers, Fidelity.PRINTED, place));
            }
        });
        return findings.outcomes() > outcomes ? paste.claim(lineStart, text.lineEnd(end)) : lineStart + 1;
    }

    /** Returns the tab after the headers, or else the spaces that a terminal made of it, or -1. */
    private int endOfHeaders(int start) {
        Matcher number = NUMBER.matcher(text);
        Matcher trace = TRACE_GOES_ON.matcher(text);
        int spaces = -1;
        for (int i = start; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\t') {
                return i;
            } else if (c == ':' && number.region(i, text.length()).lookingAt()) {
                i = number.end() - 1;
            } else if (c == '\n') {
                if (!trace.region(i, text.length()).lookingAt()) {
                    break;
                }
                i = trace.end() - 1;
            } else if (c == ' ' && spaces < 0 && text.charAt(i - 1) == ' ') {
                spaces = i - 1;
            }
        }
        return spaces;
    }

    private static Contents split(String printed) {
        Contents headers = new Contents();
        int count = 0;
        for (String header : NEXT_HEADER.split(printed, -1)) {
            PastedMessage.checkHeaderCount(++count);
            int colon = header.indexOf(':');
            String key = colon < 0 ? header : header.substring(0, colon);
            String value = header.substring(Math.min(header.length(), key.length() + 1));
            if (value.indexOf('\uFFFD') < 0) {
                headers.add(key, value);
            } else {
                headers.addWithoutText(key, Library.bytesOf(value.replace('\uFFFD', '?')));
            }
        }
        return headers;
    }
}
