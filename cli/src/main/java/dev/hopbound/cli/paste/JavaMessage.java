package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the Java remoting client's {@code Message} and {@code MessageExt} print, and so {@code mqadmin printMsg}. */
final class JavaMessage extends Layout {
    private static final Pattern OPENING =
            Pattern.compile(wrappable("flag=") + "[-0-9\\s]++" + wrappable(",properties={") + "(?!\\s*+\")");
    private static final Pattern AFTER_MAP = Pattern.compile(wrappable("},body="));
    private static final Pattern LINE_END = Pattern.compile("\\h*+(?:\\n|\\z)");
    /** The client prints a body as numbers. Only {@code printMsg} adds it as text, after this label. */
    private static final Pattern BODY_OR_LINE_END = Pattern.compile("\\hBODY:|\\n");

    private static final Pattern TOPIC = Pattern.compile("\\{topic='([^']*+)'");
    private static final Pattern QUEUE = Pattern.compile("queueId=([0-9]++),storeSize");
    private static final Pattern OFFSET = Pattern.compile("queueOffset=([0-9]++),sysFlag");

    JavaMessage(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int openingStart, int inside) {
        String header = withoutBlanks(paste.headerBefore(openingStart));
        paste.propertiesFound(openingStart);
        int limit = limitAfter(inside);
        Matcher after = AFTER_MAP.matcher(text).region(inside, limit);
        boolean bodyFollows = after.find();
        int end = bodyFollows ? after.start() : closingBrace(inside, limit);
        if (end < 0 || !(bodyFollows || isAt(end + 1, LINE_END))) {
            return cutOff(inside, limit);
        }
        if (bodyFollows && after.find()) {
            findings.error("'}, body=' occurs twice, so it is unclear where the properties end");
            return after.end();
        }
        Place place = new Place(last(TOPIC, header), last(QUEUE, header), last(OFFSET, header));
        findings.attempt(() -> findings.offer(
                new PastedMessage(printedMap(inside, end), Fidelity.PRINTED, Limit.BROKER, place), Setting.MESSAGE));
        paste.claim(openingStart, end);
        Matcher body = BODY_OR_LINE_END.matcher(text).region(end, limit);
        if (body.find() && text.charAt(body.start()) != '\n') {
            paste.claimRestOfLine(body.end());
        }
        return end;
    }
}
