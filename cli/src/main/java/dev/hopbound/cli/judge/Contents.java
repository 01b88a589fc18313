package dev.hopbound.cli.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.HeaderCarrier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A message's properties or a Kafka record's headers. On Kafka a key may repeat, and a value need not be text. */
public final class Contents {
    static final HeaderCarrier<Contents> CARRIER = new Carrier();

    private final Map<String, List<Value>> values = new LinkedHashMap<>();

    public static Contents of(Map<String, String> properties) {
        Contents contents = new Contents();
        properties.forEach(contents::add);
        return contents;
    }

    public void add(String key, String text) {
        add(key, new Value(text));
    }

    public void add(String key, byte[] bytes) {
        String text = new String(bytes, UTF_8);
        add(key, new Value(Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null, bytes.length));
    }

    public void addWithoutText(String key, int bytes) {
        add(key, new Value(null, bytes));
    }

    private void add(String key, Value value) {
        values.computeIfAbsent(key, first -> new ArrayList<>(1)).add(value);
    }

    public Set<String> keys() {
        return values.keySet();
    }

    public int count() {
        return values.values().stream().mapToInt(List::size).sum();
    }

    public int countOf(String key) {
        return valuesOf(key).size();
    }

    /** Returns the newest value of each key, where that is text. */
    public Map<String, String> newest() {
        Map<String, String> newest = new LinkedHashMap<>();
        for (String key : keys()) {
            String text = CARRIER.get(this, key);
            if (text != null) {
                newest.put(key, text);
            }
        }
        return newest;
    }

    /** Returns the bytes of a key's values, without the key's own. */
    int bytesUnder(String key) {
        int bytes = 0;
        for (Value value : valuesOf(key)) {
            bytes += value.bytes;
        }
        return bytes;
    }

    Contents copy() {
        Contents copy = new Contents();
        values.forEach((key, all) -> copy.values.put(key, new ArrayList<>(all)));
        return copy;
    }

    private List<Value> valuesOf(String key) {
        return values.getOrDefault(key, Collections.emptyList());
    }

    private static final class Value {
        final @Nullable String text;
        final int bytes;

        Value(String text) {
            this(text, Library.bytesOf(text));
        }

        Value(@Nullable String text, int bytes) {
            this.text = text;
            this.bytes = bytes;
        }
    }

    private static final class Carrier implements HeaderCarrier<Contents> {
        @Override
        public Iterable<String> keys(Contents contents) {
            List<String> keys = new ArrayList<>();
            contents.values.forEach((key, all) -> keys.addAll(Collections.nCopies(all.size(), key)));
            return keys;
        }

        @Override
        public @Nullable String get(Contents contents, String key) {
            List<Value> all = contents.valuesOf(key);
            return all.isEmpty() ? null : all.get(all.size() - 1).text;
        }

        @Override
        public List<@Nullable String> getAll(Contents contents, String key) {
            return contents.valuesOf(key).stream().map(value -> value.text).collect(Collectors.toList());
        }

        @Override
        public void set(Contents contents, String key, String value) {
            remove(contents, key);
            contents.add(key, value);
        }

        @Override
        public void remove(Contents contents, String key) {
            contents.values.remove(key);
        }

        @Override
        public void replaceValues(Contents contents, String key, int from, int to, @Nullable String value) {
            List<Value> run = contents.valuesOf(key).subList(from, to);
            run.clear();
            if (value != null) {
                run.add(new Value(value));
            }
        }
    }
}
