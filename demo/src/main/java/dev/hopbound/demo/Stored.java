package dev.hopbound.demo;

import dev.hopbound.Chain;
import dev.hopbound.HopboundPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * One message of the chain, as the broker stored it.
 *
 * @param hop how many sends came before it; the alert's rpcId had one level for each
 * @param bytes the broker's stored size
 * @param trace the id in its {@code uber-trace-id}
 * @param chain what Hopbound makes of its properties
 */
record Stored(int hop, int bytes, int rpcIdLength, String trace, Chain chain, boolean byHopbound) {
    private static final TextMapGetter<Map<String, String>> GETTER =
            (properties, key) -> properties == null ? null : properties.get(key);

    static Stored of(MessageExt message) {
        Context context = HopboundPropagator.create().extract(Context.root(), message.getProperties(), GETTER);
        return new Stored(
                Alert.hopOf(message),
                message.getStoreSize(),
                message.getProperty("rpcId").length(),
                message.getProperty("uber-trace-id").substring(0, 32),
                Chain.fromContext(context),
                message.getProperty("traceparent") != null);
    }
}
