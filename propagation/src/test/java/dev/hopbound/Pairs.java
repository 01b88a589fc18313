package dev.hopbound;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.entry;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Headers whose keys repeat, and whose values need not be text. */
final class Pairs implements HeaderCarrier<List<Map.Entry<String, Object>>> {
    static List<Map.Entry<String, Object>> of(Object... keysAndValues) {
        List<Map.Entry<String, Object>> message = new ArrayList<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            message.add(entry((String) keysAndValues[i], keysAndValues[i + 1]));
        }
        return message;
    }

    static List<Object> values(List<Map.Entry<String, Object>> message, String key) {
        return message.stream()
                .filter(header -> header.getKey().equals(key))
                .map(Map.Entry::getValue)
                .collect(toList());
    }

    @Override
    public Iterable<String> keys(List<Map.Entry<String, Object>> message) {
        return message.stream().map(Map.Entry::getKey).collect(toList());
    }

    @Override
    public String get(List<Map.Entry<String, Object>> message, String key) {
        List<String> all = getAll(message, key);
        return all.isEmpty() ? null : all.get(all.size() - 1);
    }

    @Override
    public List<String> getAll(List<Map.Entry<String, Object>> message, String key) {
        return values(message, key).stream()
                .map(value -> value instanceof String ? (String) value : null)
                .collect(toList());
    }

    @Override
    public void set(List<Map.Entry<String, Object>> message, String key, String value) {
        remove(message, key);
        message.add(entry(key, value));
    }

    @Override
    public void remove(List<Map.Entry<String, Object>> message, String key) {
        message.removeIf(header -> header.getKey().equals(key));
    }

    @Override
    public void replaceValues(List<Map.Entry<String, Object>> message, String key, int from, int to, String value) {
        List<Object> all = new ArrayList<>(values(message, key));
        all.subList(from, to).clear();
        if (value != null) {
            all.add(from, value);
        }
        remove(message, key);
        all.forEach(kept -> message.add(entry(key, kept)));
    }
}
