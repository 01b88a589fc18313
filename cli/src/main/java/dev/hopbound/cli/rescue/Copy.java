package dev.hopbound.cli.rescue;

import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.RetryQueue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.judge.Trims;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The smaller message that takes an original's place. It looks like a retry of it. */
final class Copy {
    /** A broker rewrites or drops these when it stores a message. */
    private static final List<String> BROKERS_OWN =
            Arrays.asList("WAIT", "CLUSTER", "MSG_REGION", "TRACE_ON", "_SYS_MSG_PRIORITY_");

    /** At most what this class, the broker and a client add, so that the copy is not itself taken for oversized. */
    private static final int ADDED_BYTES = 512;

    final StoredMessage original;
    final Map<String, String> properties;
    /** The keys whose values compaction changed or dropped. */
    final List<String> compactedKeys = new ArrayList<>();

    /** The keys whose values a trim rule cut. */
    final List<String> cutKeys = new ArrayList<>();

    Copy(StoredMessage original, Library library) {
        this.original = original.withoutBody();
        properties = library.compacted(original.properties, ADDED_BYTES);
        original.properties.forEach((key, value) -> {
            String copied = properties.get(key);
            if (!value.equals(copied)) {
                (copied != null && Trims.isCutOf(value, copied) ? cutKeys : compactedKeys).add(key);
            }
        });
        RetryQueue.prepare(properties);
        // A consumer gives a retry the topic that this names.
        if (!original.queue.topic.startsWith(ConsumerGroup.RETRY_PREFIX)) {
            properties.put("RETRY_TOPIC", original.queue.topic);
        }
        properties.putIfAbsent("ORIGIN_MESSAGE_ID", original.envelope.offsetId);
    }

    int bytes() {
        return Library.sizeOf(properties);
    }

    boolean fits() {
        return fitsWithout(Collections.emptyList());
    }

    /**
     * Returns whether it would fit without these keys. What every retry gains is not counted, as the budget leaves room
     * for that.
     */
    boolean fitsWithout(List<String> keys) {
        Map<String, String> counted = new HashMap<>(properties);
        keys.forEach(counted::remove);
        counted.keySet().removeAll(Arrays.asList("RETRY_TOPIC", "ORIGIN_MESSAGE_ID", "WAIT", "CLUSTER"));
        return Library.sizeOf(counted) <= Library.BUDGET;
    }

    /**
     * Returns whether a message of the retry topic is this copy, from this run or another. The tracing fields are left
     * out, as another run may have compacted them under other settings. It may have had other trim rules too.
     */
    boolean isStoredAs(StoredMessage stored, byte[] body) {
        return stored.envelope.bornTimestamp == original.envelope.bornTimestamp
                && stored.envelope.logPosition() > original.envelope.logPosition()
                && stored.envelope.flag == original.envelope.flag
                && Arrays.equals(stored.body(), body)
                && properties.entrySet().stream()
                        .filter(sent -> identifies(sent.getKey(), sent.getValue()))
                        .allMatch(sent -> isWholeOrCut(uncut(sent), stored.properties.get(sent.getKey())));
    }

    private String uncut(Map.Entry<String, String> sent) {
        return cutKeys.contains(sent.getKey()) ? original.properties.getOrDefault(sent.getKey(), "") : sent.getValue();
    }

    private static boolean isWholeOrCut(String sent, @Nullable String stored) {
        return stored != null && (sent.equals(stored) || Trims.isCutOf(sent, stored));
    }

    private boolean identifies(String key, String value) {
        return key.equals("RETRY_TOPIC")
                || key.equals("ORIGIN_MESSAGE_ID")
                || cutKeys.contains(key)
                || (value.equals(original.properties.get(key)) && !value.isEmpty() && !BROKERS_OWN.contains(key));
    }
}
