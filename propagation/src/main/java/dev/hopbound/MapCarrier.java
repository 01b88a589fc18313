package dev.hopbound;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map as a carrier. */
final class MapCarrier<M extends Map<String, ? super String>> implements HeaderCarrier<M> {
    @Override
    public Iterable<String> keys(M map) {
        return map.keySet();
    }

    @Override
    public @Nullable String get(M map, String key) {
        Object value = map.get(key);
        return value instanceof String ? (String) value : null;
    }

    @Override
    public void set(M map, String key, String value) {
        map.put(key, value);
    }

    @Override
    public void remove(M map, String key) {
        map.remove(key);
    }
}
