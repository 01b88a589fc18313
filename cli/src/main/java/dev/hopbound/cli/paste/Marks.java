package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Library;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The keys by which a map shows what it is: a message's properties, a framework's headers, or a log record. */
final class Marks {
    private static final String OWN = "UNIQ_KEY|MIN_OFFSET|MAX_OFFSET|CONSUME_START_TIME|REAL_TOPIC|RETRY_TOPIC"
            + "|(?:rocketmq_|ROCKET_MQ_|ROCKET_)[A-Z_]{3,40}+";
    static final String TRACING =
            Library.contextKeys().stream().map(Pattern::quote).collect(Collectors.joining("|", "(?i:", ")"));

    private static final Pattern ROCKETMQ_KEY = Pattern.compile(OWN + "|WAIT|TAGS|KEYS|DELAY");
    /** Nobody would choose these keys for a log line, so they show that a map was printed whole. */
    private static final Pattern BOOKKEEPING_KEY = Pattern.compile(
            "WAIT|MIN_OFFSET|MAX_OFFSET|CONSUME_START_TIME|(?:rocketmq_|ROCKET_MQ_|ROCKET_)(?:(?:SYS_)?FLAG|BORN_[A-Z]++)");

    private static final Pattern ANY = Pattern.compile(OWN + "|" + TRACING + "|(?i:properties)|RecordHeader");
    private static final Pattern LOG_KEY = Pattern.compile(
            "(?i)@?(?:time|timestamp|ts|level|lvl|severity|msg|message|log|logger|logger_?name|thread|thread_?name|stream)");
    private static final Pattern MESSAGE_KEY =
            Pattern.compile("(?i)topic|msgId|messageId|offsetMsgId|queueId|queueOffset|bornTimestamp");

    private Marks() {}

    /** Returns whether text that could not be parsed may have held a message. */
    static boolean occurIn(CharSequence text, int from, int to) {
        return ANY.matcher(text).region(from, to).find();
    }

    static boolean occurIn(String text) {
        return ANY.matcher(text).find();
    }

    /** A logger's context can hold one of RocketMQ's keys, so a log record needs two. */
    static boolean areRocketMqs(Set<String> keys) {
        return count(keys, ROCKETMQ_KEY) > (areALogRecords(keys) ? 1 : 0);
    }

    /** Returns whether the keys alone show a message's whole properties, and not a few that someone chose to log. */
    static boolean areWholeProperties(Set<String> keys) {
        return count(keys, ROCKETMQ_KEY) > 1 && count(keys, BOOKKEEPING_KEY) > 0;
    }

    static boolean areATracers(Set<String> keys) {
        return keys.stream().anyMatch(Library::isTracersKey);
    }

    static boolean areALogRecords(Set<String> keys) {
        return count(keys, LOG_KEY) > 1;
    }

    /** Returns whether an object with these members, beside its properties, is a message. */
    static boolean areAMessages(Set<String> keys) {
        return count(keys, MESSAGE_KEY) > (areALogRecords(keys) ? 1 : 0);
    }

    private static long count(Set<String> keys, Pattern kind) {
        return keys.stream().filter(key -> kind.matcher(key).matches()).count();
    }
}
