package dev.hopbound.cli.paste;

import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Java map that was logged without its message, as {@code {a=1, b=2}}. */
final class BareMap extends Layout {
    private static final String FIRST_KEY = "(?=[^\\s\"'=,{}]{1,512}+=)";
    /** A brace right after a word opens an object that names its class. */
    private static final Pattern OPENING = Pattern.compile("\\{(?<!\\w\\{)" + FIRST_KEY);

    private static final Pattern LABEL = Pattern.compile("(?i:properties|props)\\h*+[:=]\\h*+\\z");
    /** Where a map that is still open must have been cut off. */
    private static final Pattern NEXT_MAP = Pattern.compile("(?:\\n\\h*+|(?i:properties|props)\\h*+[:=]\\h*+)\\{"
            + FIRST_KEY + "|" + wrappable(",properties=") + "|" + wrappable(",headers={"));

    private final Matcher nextMap;
    private int limit = -1;
    private int unclosedTo;

    BareMap(Paste paste) {
        super(paste, OPENING);
        nextMap = NEXT_MAP.matcher(text);
    }

    @Override
    int read(int brace, int inside) {
        if (brace < unclosedTo || paste.isBodyAt(brace)) {
            return inside;
        }
        if (limit < inside) {
            limit = nextMap.find(inside) ? nextMap.start() : text.length();
        }
        boolean labelled = LABEL.matcher(text.before(brace, 32)).find();
        int end = closingBrace(inside, limit);
        if (end < 0) {
            unclosedTo = limit;
            return labelled || Marks.occurIn(text, inside, limit) ? cutOff(inside, limit) : inside;
        }
        Setting setting = paste.settingOf(brace, end + 1, labelled);
        findings.attempt(() -> {
            // Doubts about a map that turns out to be no message would only confuse.
            List<String> doubts = new ArrayList<>();
            Map<String, String> map = PrintedMap.parse(text.subSequence(inside, end), doubts::add);
            // Logs are full of small maps that nobody took for a message.
            boolean worthAWord =
                    setting != Setting.AMONG_TEXT || Marks.areRocketMqs(map.keySet()) || findings.accepts(map, setting);
            if (worthAWord && findings.offerHeaders(map, Fidelity.PRINTED, setting)) {
                doubts.forEach(findings::note);
                paste.claim(brace, end);
            }
        });
        return end;
    }
}
