package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.internal.carrier.Growth;
import dev.hopbound.internal.log.Guard;
import dev.hopbound.internal.log.Printable;
import dev.hopbound.internal.log.Throttle;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.trace.Lineage;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import io.opentelemetry.api.trace.SpanContext;
import java.util.Comparator;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Everything that Hopbound logs about messages. It is throttled, and holds no property's value but a message's ids and keys. */
public final class Warnings implements Failures {
    private static final Logger logger = Logger.getLogger("dev.hopbound.rocketmq");
    private static final int LARGEST_KEYS = 3;

    private final PropertyLimit limit;
    private final Guard guard;
    private final Throttle throttle;
    private volatile @Nullable Metrics metrics;

    Warnings(LongSupplier nanoClock, PropertyLimit limit) {
        this.limit = limit;
        this.guard = new Guard(logger, nanoClock);
        this.throttle = new Throttle(nanoClock);
    }

    String dangerZone(String topic, Map<String, String> properties) {
        String largest = properties.entrySet().stream()
                .filter(property -> property.getKey() != null && property.getValue() != null)
                .sorted(Comparator.comparingInt(Warnings::sizeOf).reversed())
                .limit(LARGEST_KEYS)
                .map(property -> Printable.of(property.getKey()) + " (" + sizeOf(property) + " bytes)")
                .collect(Collectors.joining(", "));
        return "The properties of a message" + on(topic) + " take " + PropertyBudget.sizeOf(properties) + " bytes. "
                + limit.explanation + ". Largest: " + largest;
    }

    @Override
    public void failed(String what, Throwable cause) {
        guard.failed(what, cause);
        count(what);
    }

    /** The metrics are made after this, since making them can fail too. */
    void countFailuresIn(Metrics metrics) {
        this.metrics = metrics;
    }

    /** The caller logs each chain once. */
    public void runaway(String topic, String reason, String names) {
        guard.log(Level.WARNING, "A message" + on(topic) + " is in a " + reason + "." + names, null);
    }

    public void actionWithoutLimit() {
        guard.warnOnceAMinute(TracingSettings.RUNAWAY_ACTION
                + " is dead-letter, but no topic has a limit, so no loop is stopped. Set "
                + TracingSettings.RUNAWAY_HOPS + " or " + TracingSettings.TOPIC_RUNAWAY_HOPS);
    }

    public void parked(String topic, String group) {
        warn("parked", topic, "A runaway message%s was put into %%DLQ%%%s", group);
    }

    public void notParked(String topic) {
        warn(
                "not parked",
                topic,
                "A runaway message%s was not dead-lettered, and the application got it. Only a clustering push consumer"
                        + " that was set up by install(), the starter or the agent extension can dead-letter");
    }

    public void parkingFailed(String topic, boolean retried, Throwable cause) {
        Guard.passIfFatal(cause);
        count("Dead-lettering");
        if (isDue(Level.WARNING, retried ? "parking" : "last parking", topic)) {
            guard.log(
                    Level.WARNING,
                    "A runaway message" + on(topic) + " could not be dead-lettered, and "
                            + (retried ? "will be retried" : "has no retry left, so the listener gets it"),
                    cause);
        }
    }

    public void listenerThrew(String topic, Throwable cause) {
        if (isDue(Level.WARNING, "listener", topic)) {
            guard.log(Level.WARNING, "The listener" + on(topic) + " threw, and its messages will be retried", cause);
        }
    }

    void checkSize(String topic, Map<String, String> properties) {
        if (limit.isInDangerZone(properties) && isDue(Level.WARNING, "size", topic)) {
            guard.log(Level.WARNING, dangerZone(topic, properties), null);
        }
    }

    void grown(String topic, String key, int bytesBefore, int bytesAfter) {
        if (isDue(Level.WARNING, "grown " + key, topic)) {
            guard.log(Level.WARNING, "The property " + Growth.warning(key, on(topic), bytesBefore, bytesAfter), null);
        }
    }

    void squeezed(String topic) {
        warn("squeezed", topic, "Tracing fields were left off a message%s to keep it within RocketMQ's limits");
    }

    String whyMarked(String topic, String key, Map<String, String> properties) {
        return "The load-test mark " + Printable.of(key)
                + " was put on a message that has no room for it, which can make"
                + " the send fail. Without the mark it would pass for real traffic. " + dangerZone(topic, properties);
    }

    void markWithoutRoom(String topic, String why) {
        if (isDue(Level.WARNING, "mark", topic)) {
            guard.log(Level.WARNING, why, null);
        }
    }

    void baggageNameTaken(String topic) {
        warn("baggage", topic, "Baggage was left off a message%s, which has a baggage property of the application's");
    }

    public void unreadableBatch(String topic) {
        warn(
                "batch",
                topic,
                "A batch%s goes untraced and unbounded, since an earlier send hook has left a body that is no batch. Call"
                        + " install() before you register that hook");
    }

    public void preparedTwice(String topic) {
        warn(
                "prepared",
                topic,
                "One Message object was prepared by two callers%s before it was sent, so under an executor that was"
                        + " left in place it goes without the context of either. Use a new Message for each send");
    }

    public void deliveredAgain(String topic) {
        warn(
                "again",
                topic,
                "A message that is stored near the size limit%s was compacted, but the client is retrying it locally."
                        + " Unless its listener is orderly, the broker has refused the compacted copy. With ACL 1.0,"
                        + " grant the account SUB on the group CLIENT_INNER_PRODUCER (RocketMQ 4.9.4 to 5.2), or PUB on"
                        + " the consumer's group (4.7 to 4.9.3)");
    }

    void longPathObserved(String topic, String key) {
        warn("observed", topic, "%2$s%1$s holds a long path, which is left as it is in observe mode", key);
    }

    public void regrown(String topic, String key) {
        warn(
                "regrown",
                topic,
                "A send hook that runs after Hopbound's made %2$s long again%1$s. Install Hopbound's send hook after it,"
                        + " or call install() on the consumer whose path it passes on",
                key);
    }

    public void executorReplaced() {
        warn(
                "executor",
                "",
                "The async sender executor was set after install(), so the first async sends lost their caller's"
                        + " context. Call setAsyncSenderExecutor() before install(), or install() again after it");
    }

    public void executorLeftInPlace(Class<?> type) {
        warn(
                "executor type",
                type.getName(),
                "The async sender executor is a %2$s, which the application may cast it to, so it was left in place and"
                        + " async sends do not get their caller's context. Wrap it with Context.taskWrapping(), or call"
                        + " prepare() on each message",
                type.getName());
    }

    void folded(String topic, String key, CallPath path, SpanContext span, Lineage lineage) {
        if (isDue(Level.INFO, "folded", topic)) {
            String ids = span.isValid()
                    ? " trace_id=" + span.getTraceId() + " span_id=" + span.getSpanId() + " chain_id="
                            + lineage.chainId()
                    : "";
            guard.log(
                    Level.INFO,
                    "Folded " + Printable.of(key) + on(topic) + ": depth=" + path.depth + " digest=" + path.digest()
                            + " summary=\"" + path.summary() + "\"" + ids,
                    null);
        }
    }

    private void count(String failedStep) {
        Metrics counters = metrics;
        try {
            if (counters != null) {
                counters.failed(failedStep);
            }
        } catch (Throwable e) {
            guard.failed(Metrics.RECORDING, e);
        }
    }

    private void warn(String kind, String topic, String text) {
        warn(kind, topic, text, "");
    }

    /** @param text a format whose first argument names the topic, and whose second is {@code name} */
    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not on the class path.
    private void warn(String kind, String topic, String text, String name) {
        if (isDue(Level.WARNING, kind, topic)) {
            guard.log(Level.WARNING, String.format(text, on(topic), Printable.of(name)), null);
        }
    }

    private boolean isDue(Level level, String kind, String topic) {
        if (!logger.isLoggable(level)) {
            return false;
        }
        boolean due = throttle.isDue(kind + ' ' + topic);
        if (!due && throttle.isFull()) {
            guard.warnOnceAMinute("Records about more topics are held back: at most " + Throttle.MAX_PER_MINUTE
                    + " are logged in a minute");
        }
        return due;
    }

    private static String on(String topic) {
        return " on topic " + Printable.of(topic);
    }

    private static int sizeOf(Map.Entry<String, String> property) {
        return PropertyBudget.sizeOf(property.getKey(), property.getValue());
    }
}
