package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Contents;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.io.ByteArrayOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Kafka's {@code ConsumerRecord}, {@code ProducerRecord} and {@code RecordHeaders} print, or a list of headers. */
final class KafkaRecord extends Layout {
    static final String START = "(?:Consumer|Producer)Record\\(topic";

    private static final Pattern OPENING =
            Pattern.compile(wrappable("RecordHeaders(headers=[") + "|\\[(?=RecordHeader\\(key)");
    private static final Pattern END_OF_HEADERS = Pattern.compile(wrappable("],isReadOnly="));
    private static final Pattern END_OF_LIST = Pattern.compile("(?<=\\))]");
    private static final Pattern KEY_FOLLOWS = Pattern.compile("\\s*+\\w++\\s*+" + wrappable("),key="));
    private static final Pattern END_OF_VALUE = Pattern.compile("\\n|" + START);

    private static final Pattern HEADER =
            Pattern.compile("\\h*+RecordHeader\\(key\\h?=\\h?(.{0,1024}?),\\h?value\\h?=\\h?");
    private static final Pattern END_OF_HEADER = Pattern.compile("\\)(?:,(?=\\h*+RecordHeader\\(key)|\\h*+\\z)");
    private static final Pattern BYTES = Pattern.compile("\\[[-0-9,\\h]*+]");
    private static final Pattern BYTE = Pattern.compile("-?[0-9]{1,3}+");
    /** An array's address, or numbers with something left out. */
    private static final Pattern HIDDEN_BYTES =
            Pattern.compile("\\[B@\\p{XDigit}++\\z|\\[-?[0-9]{1,3}+,[-0-9,\\h]*+[(<\\[]?(?:\\.\\.\\.|…)");

    private static final Pattern TOPIC = Pattern.compile("Record\\(topic=([^,]++),");
    private static final Pattern PARTITION = Pattern.compile(",partition=([0-9]++),");
    private static final Pattern OFFSET = Pattern.compile(",offset=([0-9]++),");

    KafkaRecord(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int openingStart, int inside) {
        String before = withoutBlanks(paste.headerBefore(openingStart));
        boolean inRecord = paste.propertiesFound(openingStart);
        int limit = limitAfter(inside);
        Matcher end = (text.charAt(openingStart) == '[' ? END_OF_LIST : END_OF_HEADERS)
                .matcher(text)
                .region(inside, limit);
        if (!end.find()) {
            return cutOff(inside, limit);
        }
        Place place = inRecord
                ? Place.onKafka(last(TOPIC, before), last(PARTITION, before), last(OFFSET, before))
                : Place.UNKNOWN;
        findings.attempt(() ->
                readHeaders(Unwrapped.of(text.subSequence(inside, end.start()), findings::note).text, place));
        if (!isAt(end.end(), KEY_FOLLOWS)) {
            return paste.claim(openingStart, end.end());
        }
        // The record's key and value are not judged, whatever they hold.
        Matcher endOfValue = END_OF_VALUE.matcher(text).region(end.end(), limit);
        return paste.claim(openingStart, endOfValue.find() ? endOfValue.start() : limit);
    }

    private void readHeaders(String list, Place place) {
        Contents headers = new Contents();
        boolean exact = true;
        Matcher header = HEADER.matcher(list);
        Matcher end = END_OF_HEADER.matcher(list);
        for (int from = 0, count = 1; from < list.length(); from = end.end(), count++) {
            PastedMessage.checkHeaderCount(count);
            if (!header.region(from, list.length()).lookingAt() || !end.find(header.end())) {
                throw new UnusableInputException("the list of headers is broken at header " + count);
            }
            exact &= add(header.group(1), list.substring(header.end(), end.start()), headers);
        }
        findings.take(PastedMessage.onKafka(headers, exact ? Fidelity.EXACT : Fidelity.PRINTED, place));
    }

    /** Returns whether the value was printed in a way that shows its bytes. */
    private boolean add(String key, String value, Contents headers) {
        if (value.equals("null")) {
            headers.addWithoutText(key, 0);
        } else if (BYTES.matcher(value).matches()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (Matcher number = BYTE.matcher(value); number.find(); ) {
                bytes.write(Integer.parseInt(number.group()));
            }
            headers.add(key, bytes.toByteArray());
        } else if (HIDDEN_BYTES.matcher(value).lookingAt()) {
            throw new UnusableInputException(
                    "not all bytes of '" + Terminal.shorten(key) + "' are printed, so its size is unknown");
        } else {
            findings.requireWhole(key, value);
            headers.add(key, value);
            return false;
        }
        return true;
    }
}
