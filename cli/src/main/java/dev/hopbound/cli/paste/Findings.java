package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Contents;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.judge.LongPaths;
import dev.hopbound.cli.judge.PathFacts;
import dev.hopbound.cli.judge.Risk;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Decides which maps are messages, and keeps account of the rest. A map is called OK only if it is known to be a
 * message's whole properties; one that is at risk is reported on less.
 */
final class Findings {
    /** A shorter value that ends in dots is more likely written so than cut. */
    private static final int MIN_CUT_LENGTH = 100;

    private static final Pattern CUT_MARK = Pattern.compile(
            "(?i)(?:\\.\\.\\.|…)\\z|(?:\\.\\.\\.|…|[(\\[<]).{0,24}(?:truncated|(?<!frames )omitted|more char|more byte|省略|截断)");

    /** The line that is being read. */
    int line = 1;

    /** Whether the user has said, with {@code --properties}, that a map on its own is a message's properties. */
    private final boolean vouched;

    private final Judge judge;
    private final Report report;
    private final Consumer<PastedMessage> consumer;
    private int messages;
    private int errors;
    private int passedOver;
    private String firstPassedOver = "";
    private int lineOfStrayPath;

    Findings(boolean vouched, Judge judge, Report report, Consumer<PastedMessage> consumer) {
        this.vouched = vouched;
        this.judge = judge;
        this.report = report;
        this.consumer = consumer;
    }

    boolean accepts(Map<String, String> map, Setting setting) {
        if (isKnown(map, setting)) {
            return true;
        }
        if (Marks.areRocketMqs(map.keySet()) && judge.riskOf(map) != Risk.OK) {
            return true;
        }
        // Among other text, sheer size says nothing: bodies and stack traces are large too.
        return !Marks.areALogRecords(map.keySet())
                && (judge.showsGrowth(Contents.of(map), Limit.BROKER)
                        || map.values().stream().anyMatch(LongPaths::isShortened)
                        || (setting != Setting.AMONG_TEXT && judge.riskOf(map) != Risk.OK));
    }

    /** Returns whether a line that merely looks like the output of Kafka's console consumer is taken for a record. */
    boolean acceptsAsRecord(Contents headers, boolean marked) {
        return marked || (headers.count() > 1 && (vouched || judge.riskOf(headers, Limit.KAFKA) != Risk.OK));
    }

    private boolean isKnown(Map<String, String> map, Setting setting) {
        Set<String> keys = map.keySet();
        if (setting == Setting.MESSAGE || Marks.areWholeProperties(keys) || (vouched && Marks.areRocketMqs(keys))) {
            return true;
        }
        boolean marked = (Marks.areRocketMqs(keys) || Marks.areATracers(keys)) && !Marks.areALogRecords(keys);
        return setting != Setting.AMONG_TEXT && (vouched || marked);
    }

    /** Returns whether it was taken for a message. */
    boolean offer(PastedMessage message, Setting setting) {
        return offer(message.properties, message, setting);
    }

    /** Like {@link #offer}, for a map that may have the message's fields among its properties. */
    boolean offerHeaders(Map<String, String> headers, Fidelity fidelity, Setting setting) {
        return offer(headers, Headers.toMessage(headers, fidelity), setting);
    }

    private boolean offer(Map<String, String> asPrinted, PastedMessage message, Setting setting) {
        if (!accepts(asPrinted, setting)) {
            passOver("nothing marks the map as a RocketMQ message's properties");
            asPrinted.values().forEach(this::checkUnjudged);
            return false;
        }
        message.properties.forEach(this::requireWhole);
        if (!isKnown(asPrinted, setting)) {
            note("nothing marks this as a RocketMQ message's properties, but as such they would be at risk");
        } else if (message.fidelity == Fidelity.NEAR) {
            note("this layout does not show RocketMQ's own properties as they are stored, so the size is only near");
        }
        take(message);
        return true;
    }

    /** Hands on what is known to be a whole message. */
    void take(PastedMessage message) {
        consumer.accept(message);
        messages++;
    }

    /** Throws {@link UnusableInputException} for a value that was damaged or shortened on its way into the text. */
    void requireWhole(String key, String value) {
        String name = "'" + Terminal.shorten(key) + "'";
        if (key.indexOf('\uFFFD') >= 0 || value.indexOf('\uFFFD') >= 0) {
            throw new UnusableInputException(name + " holds bytes that could not be decoded, so its size is unknown."
                    + " Name the input's encoding with --charset");
        }
        if (LongPaths.isShortened(value)
                || (PathFacts.isShortened(value) && judge.library.pathIn(key, value.replace("…", "")) != null)) {
            throw new UnusableInputException(
                    "the path in " + name + " was shortened with dots, so its size is unknown");
        }
        if (value.length() >= MIN_CUT_LENGTH
                && CUT_MARK.matcher(value)
                        .region(value.length() - 64, value.length())
                        .find()) {
            throw new UnusableInputException(
                    "the value of " + name + " seems to have been cut, so its size is unknown");
        }
        if (value.indexOf('\u00a0') >= 0) {
            note(name + " holds no-break spaces, counted at two bytes each."
                    + " If a web page put them there, the real size is smaller");
        }
    }

    /** Returns a number that grows with each message and each error. */
    int outcomes() {
        return messages + errors;
    }

    void note(String doubt) {
        report.note("Line " + line + ": " + doubt + ".");
    }

    /** Reads one message. If it is unusable, says why and lets the others be read. */
    void attempt(Runnable reading) {
        try {
            reading.run();
        } catch (UnusableInputException e) {
            error(String.valueOf(e.getMessage()));
        }
    }

    void error(String cause) {
        error(line, cause);
    }

    void error(int where, String cause) {
        errors++;
        report.error("Line " + where + ": " + cause + ".");
    }

    /** Records a map or JSON value that is no message, as far as can be told. */
    void passOver(String cause) {
        if (passedOver++ == 0) {
            firstPassedOver = "Line " + line + ": " + cause + ".";
        }
    }

    /** Looks for a long path in text that is no part of any message's properties. */
    void checkUnjudged(String value) {
        if (LongPaths.occurIn(value)) {
            strayPath(line);
        }
    }

    boolean hasStrayPath() {
        return lineOfStrayPath > 0;
    }

    void strayPath(int where) {
        lineOfStrayPath = hasStrayPath() ? lineOfStrayPath : where;
    }

    void finish(PastedText text) {
        Set<Refusal> refusals = Refusal.allIn(text);
        if (messages > 0) {
            // That refusal leaves open whether the properties are the cause, which the message's verdict has now told.
            refusals.remove(Refusal.BODY_OR_PROPERTIES);
        }
        refusals.forEach(refusal -> report.note(refusal.explanation));
        if (outcomes() == 0) {
            report.error(
                    refusals.isEmpty() || passedOver > 0 ? whyNothingIn(text) : "No message found, only an error.");
        } else if (passedOver > 0) {
            report.note("Not judged: " + Report.count(passedOver, "other map") + ". " + firstPassedOver);
        }
        // A message that could not be read leaves its path behind, and has been reported.
        if (hasStrayPath() && errors == 0) {
            error(
                    lineOfStrayPath,
                    "a long path lies outside any message that could be read. 'hopbound decode' explains it");
        }
    }

    private String whyNothingIn(PastedText text) {
        if (text.chars().allMatch(c -> c <= ' ')) {
            return "The input is empty.";
        }
        if (text.chars().anyMatch(c -> c == 0)) {
            return "The input is not text.";
        }
        return "No message found. "
                + (passedOver > 0
                        ? firstPassedOver
                                + " If a map on its own is a message's whole properties, say so with --properties."
                        : "Give the output of mqadmin queryMsgByOffset, queryMsgById or printMsg, a log line with a"
                                + " message or a Kafka record, or a message as JSON.");
    }
}
