package dev.hopbound.cli.cluster;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a running consumer says of itself. */
public final class ConsumerState {
    private static final Pattern SETTING = Pattern.compile("\"(\\w++)\"\\s*+:\\s*+\"?(true|false|\\d{1,18}+)[\",}]");
    private static final Pattern THREAD_DUMP = Pattern.compile("\"jstack\"\\s*+:\\s*+(\"(?:[^\"\\\\]++|\\\\.)*+\")");

    public final String clientId;
    public final boolean ordered;
    public final long startedAt;

    /** The most messages that its listener gets in one call. */
    public final long listSize;

    public final long pullSize;

    /** Its {@code pullInterval}. */
    public final Duration betweenPulls;

    /** Its thread dump. Null if none was asked for, or if the consumer gives none in the Java client's form. */
    public final @Nullable Threads threads;

    /** Whether a thread dump was asked for, and the consumer gave none. */
    public final boolean hidesThreads;

    final boolean isPush;

    /** It stops pulling a queue while the offsets that it holds are further apart than this. */
    final long maxSpan;

    private final Map<String, Holding> holdings = new HashMap<>();
    private boolean pops;

    ConsumerState(String clientId, String group, boolean withThreads, Response response) {
        this.clientId = clientId;
        String text = Response.text(response.body);
        Matcher dump = THREAD_DUMP.matcher(text);
        threads = dump.find() ? Threads.in(JsonParser.parseString(dump.group(1)).getAsString(), group) : null;
        hidesThreads = withThreads && threads == null;
        Map<String, String> settings = new HashMap<>();
        for (Matcher setting = SETTING.matcher(dump.replaceFirst("")); setting.find(); ) {
            settings.put(setting.group(1), setting.group(2));
        }
        isPush = settings.containsKey("PROP_CONSUMEORDERLY");
        ordered = Boolean.parseBoolean(settings.get("PROP_CONSUMEORDERLY"));
        startedAt = Long.parseLong(settings.getOrDefault("PROP_CONSUMER_START_TIMESTAMP", "0"));
        listSize = Long.parseLong(settings.getOrDefault("consumeMessageBatchMaxSize", "1"));
        pullSize = Long.parseLong(settings.getOrDefault("pullBatchSize", "32"));
        betweenPulls = Duration.ofMillis(Long.parseLong(settings.getOrDefault("pullInterval", "0")));
        maxSpan = Long.parseLong(settings.getOrDefault("consumeConcurrentlyMaxSpan", "2000"));
        response.forEachQueue(this::add);
    }

    private void add(JsonObject queue, JsonObject state) {
        if (!state.has("commitOffset")) {
            pops = true;
        } else if (!state.has("droped") || !state.get("droped").getAsBoolean()) {
            holdings.put(
                    key(
                            queue.get("topic").getAsString(),
                            queue.get("brokerName").getAsString(),
                            queue.get("queueId").getAsInt()),
                    new Holding(this, state));
        }
    }

    /** Returns whether both are of one consumer, with no restart between. */
    public boolean isSameAs(ConsumerState other) {
        return clientId.equals(other.clientId) && startedAt == other.startedAt;
    }

    public boolean pulls() {
        return !holdings.isEmpty();
    }

    public boolean pops() {
        return pops;
    }

    /** Returns null if the queue is not assigned to this consumer. */
    public @Nullable Holding holdingIn(Queue queue) {
        return holdings.get(key(queue.topic, queue.broker.name, queue.id));
    }

    private static String key(String topic, String broker, int id) {
        return topic + ' ' + broker + ' ' + id;
    }
}
