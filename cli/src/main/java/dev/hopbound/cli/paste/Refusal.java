package dev.hopbound.cli.paste;

import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What RocketMQ's {@code CODE: 13} stands for. Only its description tells whether the properties can be the cause. */
enum Refusal {
    LARGE_BODY(
            "message body size over max value",
            "is about the body, not the properties: it is larger than the producer's maxMessageSize. Send a smaller"
                    + " body or batch, or raise that setting in both the producer and the broker."),
    NO_BODY("message body is null|message body length is zero", "is about the body, not the properties: it is empty."),
    TOPIC("topic length too long", "is about the topic's name, not the properties: it is too long."),
    TIMER("timer message illegal", "is about the time of delivery, not the properties."),
    BODY_OR_PROPERTIES(
            "maybe msg",
            "does not tell whether the body or the properties are too large. Inspect the message that was sent or"
                    + " consumed, or run 'hopbound scan'.");

    private static final Pattern CODE = Pattern.compile("CODE:[\\s\\h]{0,8}+13\\b");
    private static final int DESCRIPTION_LENGTH = 120;

    final String explanation;

    private final Pattern description;

    Refusal(String description, String meaning) {
        // Without blanks, so that a wrap does not matter.
        this.description = Pattern.compile(description.replace(" ", ""));
        explanation = "This CODE: 13 " + meaning;
    }

    static Set<Refusal> allIn(PastedText text) {
        Set<Refusal> found = EnumSet.noneOf(Refusal.class);
        for (Matcher code = CODE.matcher(text); code.find(); ) {
            String rest = Layout.withoutBlanks(
                    text.subSequence(code.end(), Math.min(text.length(), code.end() + DESCRIPTION_LENGTH)));
            for (Refusal refusal : values()) {
                if (refusal.description.matcher(rest).find()) {
                    found.add(refusal);
                }
            }
        }
        return found;
    }
}
