package dev.hopbound.cli.paste;

import java.util.regex.Pattern;

/** What is printed of a message before its properties. It shows when those have been cut away. */
final class MessageStart extends Layout {
    private static final Pattern OPENING =
            Pattern.compile("MessageExt \\[|GenericMessage \\[payload=|\\[topic=[^\\s,]{1,255}+, body=|Queue\\hOffset:|"
                    + KafkaRecord.START);

    MessageStart(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int openingStart, int openingEnd) {
        paste.expectProperties(openingStart);
        return openingEnd;
    }
}
