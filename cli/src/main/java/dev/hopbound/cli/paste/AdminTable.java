package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code mqadmin queryMsgByOffset} and {@code queryMsgById} print. */
final class AdminTable extends Layout {
    /** The row's label and its map. A quote after the brace would make it JSON, which another layout reads. */
    private static final Pattern OPENING = Pattern.compile(wrappable("Properties:{") + "(?!\\s*+\")");

    private static final String NEXT_ROW = "\\n\\s*+[^\\n}]{0,80}?Message\\hBody\\hPath:";
    private static final Pattern AFTER_MAP = Pattern.compile("\\}\\h*+" + NEXT_ROW);
    /** The end of the line, or a stray remark and then the table's next row. */
    private static final Pattern LINE_END = Pattern.compile("\\h*+(?:\\n|\\z)|[^\\n=]{1,80}+" + NEXT_ROW);

    private static final Pattern ROW_START = Pattern.compile("(?:\\A|\\n)\\h*+\\z");
    private static final Pattern TOPIC = Pattern.compile("\\bTopic:\\h++([^\\s\\h]++)");
    private static final Pattern QUEUE = Pattern.compile("Queue\\hID:\\h++([0-9]++)");
    private static final Pattern OFFSET = Pattern.compile("Queue\\hOffset:\\h++([0-9]++)");

    AdminTable(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int openingStart, int inside) {
        String header = paste.headerBefore(openingStart);
        boolean inTable = paste.propertiesFound(openingStart)
                || ROW_START.matcher(text.before(openingStart, 80)).find();
        int limit = limitAfter(inside);
        int end = endOfMap(inside, limit, inTable);
        if (end < 0) {
            return cutOff(inside, limit);
        }
        Place place = new Place(last(TOPIC, header), last(QUEUE, header), last(OFFSET, header));
        findings.attempt(() -> findings.offer(
                new PastedMessage(printedMap(inside, end), Fidelity.PRINTED, Limit.BROKER, place),
                inTable ? Setting.MESSAGE : Setting.LABELLED));
        return paste.claim(openingStart, end);
    }

    private int endOfMap(int inside, int limit, boolean inTable) {
        Matcher after = AFTER_MAP.matcher(text).region(inside, limit);
        if (after.find()) {
            return after.start();
        }
        int brace = closingBrace(inside, limit);
        return brace >= 0 && (!inTable || isAt(brace + 1, LINE_END)) ? brace : -1;
    }
}
