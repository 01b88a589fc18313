package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.Chain;
import dev.hopbound.internal.log.Printable;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.context.Context;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One message as it came, until its delivery is open. */
public final class Arrival {
    public final Mode mode;
    public final Destination destination;
    public final Context extracted;
    public final int hops;

    /** Whether it is stored so near the limit that the broker may not take it back. */
    public final boolean atLimit;

    final Map<String, String> properties;

    /** The bytes of its properties before they were compacted, if any metric needs them. */
    final int size;

    /** Its context under the span of its receipt, if it was pulled and is now being processed. */
    public @Nullable Context received;

    LargeValues large = LargeValues.NONE;

    Arrival(Mode mode, Destination destination, Map<String, String> properties, Context extracted, boolean atLimit) {
        this.mode = mode;
        this.destination = destination;
        this.properties = properties;
        this.extracted = extracted;
        this.hops = Chain.fromContext(extracted).getHops();
        this.atLimit = atLimit;
        this.size = destination.sizeOf(properties);
    }

    @SuppressWarnings("ReferenceEquality") // It goes on to read that map.
    public boolean isOf(String topic, Map<String, String> map) {
        return properties == map && destination.topic.equals(topic);
    }

    /** Returns the bytes of its properties, also where no metric needs them. Call it before they are compacted. */
    int bytes() {
        return size > 0 ? size : PropertyBudget.sizeOf(properties);
    }

    /** Returns what a person can search for this message by. */
    public String names(Chain chain) {
        return named("chain_id", TraceId.isValid(chain.getId()) ? chain.getId() : null)
                + named("legacy_trace_id", chain.getLegacyTraceId())
                + named("msg_id", properties.get("UNIQ_KEY"))
                + named("group", destination.consumerGroup)
                + named("keys", properties.get("KEYS"));
    }

    private static String named(String name, @Nullable String value) {
        return value == null ? "" : ' ' + name + '=' + Printable.of(value);
    }
}
