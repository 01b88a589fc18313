package dev.hopbound.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the field that a carrier's key names, mostly by its length and first letter alone. */
final class FieldTable {
    private static final int MAX_KEY_LENGTH = 64;
    private static final int BUCKETS = 256;
    private static final Field JAEGER_BAGGAGE =
            new Field(JaegerHeader.BAGGAGE_PREFIX, FieldKind.JAEGER_BAGGAGE, null, -1);

    private final List<Field> fields = new ArrayList<>();
    private final Field[][] buckets = new Field[BUCKETS][0];

    FieldTable(@Nullable Collection<String> dialectNames, Collection<String> pathKeys) {
        add(TraceParent.KEY, FieldKind.TRACEPARENT, null);
        add(TraceStateHeader.KEY, FieldKind.TRACESTATE, null);
        add(BaggageHeader.KEY, FieldKind.BAGGAGE, null);
        add(JaegerHeader.KEY, FieldKind.JAEGER, null);
        for (Dialect dialect : Dialects.named(dialectNames)) {
            dialect.pathKeys.forEach(key -> add(key, FieldKind.PATH, dialect));
            dialect.carriedKeys().forEach((key, kind) -> add(key, kind, dialect));
        }
        for (String key : pathKeys) {
            addPathKey(key);
        }
    }

    @Nullable
    Field find(@Nullable String key) {
        if (key == null || key.isEmpty()) {
            return null;
        }
        for (Field field : buckets[bucketOf(key)]) {
            if (Text.equalsIgnoreCase(key, field.name)) {
                return field;
            }
        }
        return Text.startsWithIgnoreCase(key, JaegerHeader.BAGGAGE_PREFIX) ? JAEGER_BAGGAGE : null;
    }

    List<Field> all() {
        return fields;
    }

    private void addPathKey(String key) {
        if (key.length() > MAX_KEY_LENGTH || !Text.isToken(key, 0, key.length())) {
            throw Settings.invalid(
                    Settings.PATH_KEYS, "header names of at most " + MAX_KEY_LENGTH + " characters", key);
        }
        Field known = find(key);
        if (known == null) {
            add(key, FieldKind.PATH, new Dialect(key, "0", key));
        } else if (known.kind != FieldKind.PATH) {
            throw Settings.invalid(Settings.PATH_KEYS, "keys that have no other meaning", key);
        }
    }

    private void add(String name, FieldKind kind, @Nullable Dialect dialect) {
        Field field = new Field(name, kind, dialect, fields.size());
        fields.add(field);
        int index = bucketOf(name);
        buckets[index] = Arrays.copyOf(buckets[index], buckets[index].length + 1);
        buckets[index][buckets[index].length - 1] = field;
    }

    /** The low bits of a letter are the same in both cases. */
    private static int bucketOf(String key) {
        return (key.length() * 31 + (key.charAt(0) & 0x1f)) & (BUCKETS - 1);
    }
}
