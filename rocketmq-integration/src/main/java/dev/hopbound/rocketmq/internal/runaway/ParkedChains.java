package dev.hopbound.rocketmq.internal.runaway;

import static java.util.Objects.requireNonNull;

import dev.hopbound.Chain;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.text.TypedId;
import dev.hopbound.rocketmq.internal.core.Arrival;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The chains that an operator has asked to have dead-lettered, by any id that the logs show. */
public final class ParkedChains {
    private static final int CAPACITY = 1_000;

    private final Set<String> ids = ConcurrentHashMap.newKeySet();
    private final TracingParts parts;

    ParkedChains(TracingParts parts) {
        this.parts = parts;
    }

    public synchronized void park(String id) {
        String key = TypedId.read(requireNonNull(id, "id"));
        if (ids.size() == CAPACITY && !ids.contains(key)) {
            throw new IllegalStateException("At most " + CAPACITY + " chains can be parked. Release one first");
        }
        ids.add(key);
    }

    public boolean release(String id) {
        return ids.remove(TypedId.read(requireNonNull(id, "id")));
    }

    public Set<String> ids() {
        return Collections.unmodifiableSet(new TreeSet<>(ids));
    }

    boolean holds(Arrival arrival) {
        if (ids.isEmpty()) {
            return false;
        }
        Chain chain = Chain.fromContext(arrival.extracted);
        String legacy = chain.getLegacyTraceId();
        return ids.contains(chain.getId())
                || ids.contains(Contexts.senderOf(arrival.extracted).getTraceId())
                || (legacy != null ? Stream.of(legacy) : parts.bareTraceIdsOf(arrival))
                        .map(TypedId::key)
                        .anyMatch(ids::contains);
    }
}
