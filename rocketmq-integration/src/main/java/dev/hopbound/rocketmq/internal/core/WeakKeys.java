package dev.hopbound.rocketmq.internal.core;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;

/** Concurrent collections that know their keys by identity and do not keep them alive. They use no thread of their own. */
public final class WeakKeys {
    private WeakKeys() {}

    public static <K, V> ConcurrentMap<K, V> map() {
        return Caffeine.newBuilder()
                .weakKeys()
                .executor(Runnable::run)
                .<K, V>build()
                .asMap();
    }

    /** For values that may refer to their key, and that something else holds. */
    public static <K, V> ConcurrentMap<K, V> mapOfWeakValues() {
        return Caffeine.newBuilder()
                .weakKeys()
                .weakValues()
                .executor(Runnable::run)
                .<K, V>build()
                .asMap();
    }

    public static <K> Set<K> set() {
        return Collections.newSetFromMap(map());
    }
}
