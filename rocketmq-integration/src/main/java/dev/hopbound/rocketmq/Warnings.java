package dev.hopbound.rocketmq;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.hopbound.internal.Path;
import dev.hopbound.internal.Text;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.PropertyEditor;
import io.opentelemetry.api.trace.SpanContext;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Everything that Hopbound logs about messages: each kind once a minute for a topic, and never a property's value. */
final class Warnings {
    private static final Logger logger = Logger.getLogger("dev.hopbound.rocketmq");
    private static final int LARGEST_KEYS = 3;
    private static final int MAX_NAME_LENGTH = 128;

    private final PropertyEditor editor;
    private final Cache<String, Boolean> recent;

    Warnings(PropertyEditor editor, Ticker clock) {
        this.editor = editor;
        this.recent = Caffeine.newBuilder()
                .expireAfterWrite(Duration.ofMinutes(1))
                .maximumSize(4_096)
                .ticker(clock)
                .executor(Runnable::run)
                .build();
    }

    static String dangerZone(String topic, Map<String, String> properties) {
        String largest = properties.entrySet().stream()
                .filter(property -> property.getKey() != null && property.getValue() != null)
                .sorted(Comparator.comparingInt(Warnings::sizeOf).reversed())
                .limit(LARGEST_KEYS)
                .map(property -> printable(property.getKey()) + " (" + sizeOf(property) + " bytes)")
                .collect(Collectors.joining(", "));
        return "The properties of a message on topic " + printable(topic) + " take " + PropertyBudget.sizeOf(properties)
                + " bytes. RocketMQ allows " + PropertyBudget.LIMIT + " and needs up to " + PropertyBudget.RESERVE
                + " of them to delay or retry a message. Largest: " + largest;
    }

    void checkSize(String topic, Map<String, String> properties) {
        if (PropertyBudget.exceeds(properties, PropertyBudget.BUDGET)) {
            log(Level.WARNING, "size", topic, () -> dangerZone(topic, properties));
        }
    }

    void squeezed(String topic) {
        log(
                Level.WARNING,
                "squeezed",
                topic,
                () -> "Tracing fields were left off a message on topic " + printable(topic)
                        + " to keep it within RocketMQ's limits");
    }

    void observe(String topic, Map<String, String> properties) {
        checkSize(topic, properties);
        String key = longPathKey(properties);
        if (key != null) {
            log(
                    Level.WARNING,
                    "observed",
                    topic,
                    () -> printable(key) + " on topic " + printable(topic)
                            + " holds a long path, which is left as it is in observe mode");
        }
    }

    /** For a message that has been sent, when every other hook has had its turn. */
    void checkNotRegrown(String topic, Map<String, String> properties) {
        String key = longPathKey(properties);
        if (key != null) {
            log(
                    Level.WARNING,
                    "regrown",
                    topic,
                    () -> "A send hook that runs after Hopbound's made " + printable(key)
                            + " long again on topic " + printable(topic)
                            + ". Install Hopbound's send hook after it, or Hopbound's consume hook before its consume hook");
        }
    }

    void folded(String topic, String key, Path path, SpanContext span, String chainId) {
        log(
                Level.INFO,
                "folded",
                topic,
                () -> "Folded " + printable(key) + " on topic " + printable(topic) + ": depth=" + path.depth
                        + " digest=" + path.digest() + " summary=\"" + path.summary() + "\""
                        + (span.isValid()
                                ? " trace_id=" + span.getTraceId() + " span_id=" + span.getSpanId() + " chain_id="
                                        + chainId
                                : ""));
    }

    void executorReplaced() {
        log(
                Level.WARNING,
                "executor",
                "",
                () -> "The async sender executor was set after install(), so the first async"
                        + " sends lost their caller's context. Call setAsyncSenderExecutor() before install()");
    }

    void failed(String what, Throwable cause) {
        if (isDue(Level.WARNING, "failed", what)) {
            logger.log(Level.WARNING, what + " failed; the message goes on without it", cause);
        }
    }

    private @Nullable String longPathKey(Map<String, String> properties) {
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (property.getValue() != null && editor.wire().holdsLongPath(property.getKey(), property.getValue())) {
                return property.getKey();
            }
        }
        return null;
    }

    private void log(Level level, String kind, String topic, Supplier<String> message) {
        if (isDue(level, kind, topic)) {
            logger.log(level, message);
        }
    }

    private boolean isDue(Level level, String kind, String subject) {
        return logger.isLoggable(level) && recent.asMap().putIfAbsent(kind + ' ' + subject, true) == null;
    }

    private static int sizeOf(Map.Entry<String, String> property) {
        return Text.fieldSize(property.getKey(), property.getValue());
    }

    /** Keeps a name from forging a log line or moving a terminal's cursor. */
    private static String printable(String name) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < Math.min(name.length(), MAX_NAME_LENGTH); i++) {
            char c = name.charAt(i);
            int type = Character.getType(c);
            boolean hidden = type == Character.CONTROL
                    || type == Character.FORMAT
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR;
            out.append(hidden ? '?' : c);
        }
        return name.length() > MAX_NAME_LENGTH ? out + "..." : out.toString();
    }
}
