package dev.hopbound.cli.paste;

import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What Spring Messaging prints: {@code GenericMessage [payload=…, headers={…}]}, whatever the middleware. */
final class SpringMessage extends Layout {
    private static final Pattern OPENING = Pattern.compile(wrappable(",headers={") + "(?!\\s*+\")");
    private static final Pattern AFTER_MAP = Pattern.compile("\\s*+]");
    private static final List<String> ON_EVERY_MESSAGE = Arrays.asList("id", "timestamp");

    SpringMessage(Paste paste) {
        super(paste, OPENING);
    }

    @Override
    int read(int openingStart, int inside) {
        boolean expected = paste.propertiesFoundAfterBody(openingStart);
        int limit = limitAfter(inside);
        int end = closingBrace(inside, limit);
        if (end < 0 || !isAt(end + 1, AFTER_MAP)) {
            return expected ? cutOff(inside, limit) : inside - 1;
        }
        findings.attempt(() -> {
            Map<String, String> headers = printedMap(inside, end);
            // An error message wraps the one that failed, and has only these headers of its own.
            if (!ON_EVERY_MESSAGE.containsAll(headers.keySet())) {
                // The layout shows that the headers are whole, so their keys need only show the middleware.
                Setting setting = Marks.areRocketMqs(headers.keySet()) ? Setting.MESSAGE : Setting.AMONG_TEXT;
                findings.offerHeaders(headers, Fidelity.NEAR, setting);
            }
        });
        return paste.claim(openingStart, end);
    }
}
