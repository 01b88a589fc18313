package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the Go client's {@code Message} and {@code MessageExt} print: {@code properties=map[a:1 b:2]}. */
final class GoMessage extends Layout {
    private static final Pattern OPENING =
            Pattern.compile(wrappable("Flag=") + "[-0-9\\s]++" + wrappable(",properties=map["));
    private static final Pattern AFTER_MAP = Pattern.compile(wrappable("],TransactionId="));
    /** A space and a colon cost what a broker's two separators do, so a wrong split leaves the total right. */
    private static final Pattern KEY = Pattern.compile("(?:\\A|\\h)([^\\s\\h:\"{}]{1,512}+):");

    private static final int TRAILER_LENGTH = 400;
    private static final Pattern TOPIC = Pattern.compile("\\[topic=([^\\s,]++), body=");
    private static final Pattern QUEUE = Pattern.compile("QueueId=([0-9]++), StoreSize");
    private static final Pattern OFFSET = Pattern.compile("QueueOffset=([0-9]++), SysFlag");

    GoMessage(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int openingStart, int inside) {
        String header = paste.headerBefore(openingStart);
        paste.propertiesFoundAfterBody(openingStart);
        int limit = limitAfter(inside);
        Matcher after = AFTER_MAP.matcher(text).region(inside, limit);
        if (!after.find()) {
            return cutOff(inside, limit);
        }
        int end = after.start();
        if (after.find()) {
            findings.error("'], TransactionId=' occurs twice, so it is unclear where the properties end");
            return after.end();
        }
        String trailer = text.subSequence(end, Math.min(limit, end + TRAILER_LENGTH));
        Place place = new Place(last(TOPIC, header), last(QUEUE, trailer), last(OFFSET, trailer));
        findings.attempt(() -> findings.offer(
                new PastedMessage(split(text.subSequence(inside, end)), Fidelity.PRINTED, Limit.BROKER, place),
                Setting.MESSAGE));
        return paste.claim(openingStart, end);
    }

    private Map<String, String> split(String printed) {
        Map<String, String> properties = new LinkedHashMap<>();
        String map = Unwrapped.of(printed, findings::note).text;
        if (map.isEmpty()) {
            return properties;
        }
        Matcher next = KEY.matcher(map);
        if (!next.lookingAt()) {
            throw new UnusableInputException("the properties do not start with key:value");
        }
        String key = next.group(1);
        int start = next.end();
        while (next.find()) {
            if (!next.group(1).equals(key) && !properties.containsKey(next.group(1))) {
                properties.put(key, map.substring(start, next.start()));
                PastedMessage.checkCount(properties);
                key = next.group(1);
                start = next.end();
            }
        }
        properties.put(key, map.substring(start));
        return properties;
    }
}
