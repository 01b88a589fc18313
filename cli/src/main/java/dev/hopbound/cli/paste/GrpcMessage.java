package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the gRPC client's {@code MessageView} and {@code Message} print. */
final class GrpcMessage extends Layout {
    private static final Pattern OPENING =
            Pattern.compile(wrappable("MessageViewImpl{messageId=") + "|" + wrappable("MessageImpl{topic="));
    private static final Pattern MAP = Pattern.compile(wrappable(",properties={"));
    private static final Pattern AFTER_MAP = Pattern.compile("\\s*+[},]");
    private static final Pattern TOPIC = Pattern.compile("[{ ]topic=([^\\s,]++),");

    GrpcMessage(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int openingStart, int openingEnd) {
        int limit = limitAfter(openingEnd);
        Matcher map = MAP.matcher(text).region(openingEnd, limit);
        if (!map.find()) {
            findings.error(Paste.CUT_BEFORE_PROPERTIES);
            return openingEnd;
        }
        int inside = map.end();
        int end = closingBrace(inside, limit);
        if (end < 0 || !isAt(end + 1, AFTER_MAP)) {
            return cutOff(inside, limit);
        }
        Place place = new Place(last(TOPIC, text.subSequence(openingStart, inside)), null, null);
        findings.attempt(() -> findings.offer(
                new PastedMessage(printedMap(inside, end), Fidelity.NEAR, Limit.PROXY, place), Setting.MESSAGE));
        return paste.claim(inside, end);
    }
}
