package dev.hopbound.conformance;

import dev.hopbound.HeaderCarrier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The carrier of the vectors' messages: each key has its values, oldest first, with null for one that is not text. */
final class VectorMessage implements HeaderCarrier<Map<String, List<String>>> {
    @Override
    public Iterable<String> keys(Map<String, List<String>> message) {
        List<String> keys = new ArrayList<>();
        message.forEach((key, values) -> values.forEach(value -> keys.add(key)));
        // Most carriers list a set, which the editor measures in another way.
        return keys.size() == message.size() ? message.keySet() : keys;
    }

    @Override
    public String get(Map<String, List<String>> message, String key) {
        List<String> values = getAll(message, key);
        return values.isEmpty() ? null : values.get(values.size() - 1);
    }

    @Override
    public List<String> getAll(Map<String, List<String>> message, String key) {
        return message.getOrDefault(key, Collections.emptyList());
    }

    @Override
    public void set(Map<String, List<String>> message, String key, String value) {
        message.put(key, new ArrayList<>(Collections.singleton(value)));
    }

    @Override
    public void remove(Map<String, List<String>> message, String key) {
        message.remove(key);
    }

    @Override
    public void replaceValues(Map<String, List<String>> message, String key, int from, int to, String value) {
        List<String> run = message.get(key).subList(from, to);
        run.clear();
        if (value != null) {
            run.add(value);
        }
    }
}
