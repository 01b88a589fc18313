package dev.hopbound.rocketmq.internal;

import dev.hopbound.Chain;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.log.Printable;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One delivered message of a chain. Of its properties it keeps the ids and one key, each cut to a fixed length. */
final class Sighting {
    /** The chain's id. A message with no trace begins a chain, and its own id stands in. */
    final String chain;

    final long millis;
    private final Map<String, Object> facts = new LinkedHashMap<>();

    Sighting(
            String topic,
            String group,
            Context extracted,
            Map<String, String> properties,
            int hops,
            int bytes,
            long millis) {
        Chain ids = Chain.fromContext(Contexts.asSent(extracted));
        String chainId = ifValid(ids.getId());
        String messageId = properties.get("UNIQ_KEY");
        this.chain = chainId != null ? chainId : Printable.of(String.valueOf(messageId));
        this.millis = millis;
        add("chainId", chainId);
        add("traceId", ifValid(Contexts.senderOf(extracted).getTraceId()));
        add("legacyTraceId", ids.getLegacyTraceId());
        add("messageId", messageId);
        add("topic", topic);
        add("group", group);
        facts.put("hops", hops);
        facts.put("bytes", bytes);
        addLargestOf(properties);
        add("seen", Instant.ofEpochMilli(millis).toString());
    }

    Map<String, Object> facts() {
        return Collections.unmodifiableMap(facts);
    }

    private void addLargestOf(Map<String, String> properties) {
        int most = 0;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String key = String.valueOf(property.getKey());
            int bytes = property.getValue() == null ? 0 : PropertyBudget.sizeOf(key, property.getValue());
            if (bytes > most) {
                most = bytes;
                add("largestProperty", key);
                facts.put("largestPropertyBytes", bytes);
            }
        }
    }

    private void add(String name, @Nullable String text) {
        if (text != null) {
            facts.put(name, Printable.of(text));
        }
    }

    private static @Nullable String ifValid(String id) {
        return TraceId.isValid(id) ? id : null;
    }
}
