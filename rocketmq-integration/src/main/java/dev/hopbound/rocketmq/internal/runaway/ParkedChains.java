package dev.hopbound.rocketmq.internal.runaway;

import static java.util.Objects.requireNonNull;

import dev.hopbound.Chain;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.log.Printable;
import dev.hopbound.internal.text.SettingText;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.context.Context;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The chains that an operator has asked to have dead-lettered, by any id that the logs show. */
public final class ParkedChains {
    private static final int CAPACITY = 1_000;
    private static final int MAX_ID_LENGTH = 128;

    private final Set<String> ids = ConcurrentHashMap.newKeySet();

    public synchronized void park(String id) {
        String key = keyOf(checked(id));
        if (ids.size() == CAPACITY && !ids.contains(key)) {
            throw new IllegalStateException("At most " + CAPACITY + " chains can be parked. Release one first");
        }
        ids.add(key);
    }

    public boolean release(String id) {
        return ids.remove(keyOf(checked(id)));
    }

    public Set<String> ids() {
        return Collections.unmodifiableSet(new TreeSet<>(ids));
    }

    boolean holds(Context delivered) {
        if (ids.isEmpty()) {
            return false;
        }
        Chain chain = Chain.fromContext(delivered);
        String legacy = chain.getLegacyTraceId();
        return ids.contains(chain.getId())
                || ids.contains(Contexts.senderOf(delivered).getTraceId())
                || (legacy != null && ids.contains(keyOf(legacy)));
    }

    private static String checked(String id) {
        String typed = SettingText.unquoted(requireNonNull(id, "id"));
        // Every message without a trace has an id of zeros.
        if (typed.length() > MAX_ID_LENGTH || typed.matches("0*") || !typed.matches("[^\\p{Z}\\p{C}]+")) {
            throw new IllegalArgumentException(
                    "A chain is parked by its chain id or a trace id, not by '" + Printable.of(id) + "'");
        }
        return typed;
    }

    /** Jaeger leaves out the leading zeros of a trace id. */
    private static String keyOf(String id) {
        String key = id.toLowerCase(Locale.ROOT);
        return key.length() <= 16 && key.matches("[0-9a-f]+")
                ? TraceId.getInvalid().substring(key.length()) + key
                : key;
    }
}
