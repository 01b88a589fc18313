package dev.hopbound.internal;

import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The known keys of one carrier, found in one pass. */
final class Fields<C> {
    /** OpenTelemetry has {@code getAll} from 1.50 on. */
    private static final boolean HAS_GET_ALL = Arrays.stream(TextMapGetter.class.getMethods())
            .anyMatch(method -> method.getName().equals("getAll"));

    private final @Nullable C carrier;
    private final TextMapGetter<C> getter;

    private @Nullable String traceParentKey;
    private @Nullable String traceStateKey;
    private @Nullable String baggageKey;
    private @Nullable String jaegerKey;
    List<String> jaegerBaggageKeys = Collections.emptyList();
    List<String> legacyKeys = Collections.emptyList();

    @SuppressWarnings("deprecation") // Any letter case and uberctx-* can be found only by listing the keys.
    Fields(@Nullable C carrier, TextMapGetter<C> getter, FieldTable table) {
        this.carrier = carrier;
        this.getter = getter;
        boolean listed = false;
        Iterable<String> keys = carrier == null ? null : getter.keys(carrier);
        if (keys != null) {
            for (String key : keys) {
                listed = true;
                Field field = table.find(key);
                if (field != null) {
                    note(field, key);
                }
            }
        }
        if (!listed) {
            probe(table);
        }
    }

    boolean isEmpty() {
        return traceParentKey == null
                && baggageKey == null
                && jaegerKey == null
                && jaegerBaggageKeys.isEmpty()
                && legacyKeys.isEmpty();
    }

    /** Returns null if there are several, since none of them can be trusted. */
    @Nullable
    String traceParent() {
        return join(traceParentKey, 0);
    }

    @Nullable
    String traceState() {
        return join(traceStateKey, TraceStateHeader.MAX_LENGTH);
    }

    @Nullable
    String baggage() {
        return join(baggageKey, BaggageHeader.MAX_READ_LENGTH);
    }

    @Nullable
    String jaeger() {
        return jaegerKey == null ? null : get(jaegerKey);
    }

    @Nullable
    String get(String key) {
        return getter.get(carrier, key);
    }

    /** A getter need not list its keys; then the usual spellings are asked for by name. */
    private void probe(FieldTable table) {
        for (Field field : table.all()) {
            if (get(field.name) != null) {
                note(field, field.name);
            }
        }
    }

    private void note(Field field, String key) {
        switch (field.kind) {
            case TRACEPARENT:
                traceParentKey = preferred(field, key, traceParentKey);
                break;
            case TRACESTATE:
                traceStateKey = preferred(field, key, traceStateKey);
                break;
            case BAGGAGE:
                baggageKey = preferred(field, key, baggageKey);
                break;
            case JAEGER:
                jaegerKey = preferred(field, key, jaegerKey);
                break;
            case JAEGER_BAGGAGE:
                jaegerBaggageKeys = append(jaegerBaggageKeys, key);
                break;
            default:
                legacyKeys = append(legacyKeys, key);
        }
    }

    private static @Nullable String preferred(Field field, String key, @Nullable String other) {
        return field.prefers(key, other) ? key : other;
    }

    private static List<String> append(List<String> keys, String key) {
        List<String> grown = keys.isEmpty() ? new ArrayList<>(2) : keys;
        grown.add(key);
        return grown;
    }

    /** Joins a repeated header with commas, or returns null once that passes the limit. */
    private @Nullable String join(@Nullable String key, int maxJoinedLength) {
        if (key == null) {
            return null;
        }
        Iterator<String> values = HAS_GET_ALL ? getter.getAll(carrier, key) : null;
        if (values == null || !values.hasNext()) {
            return get(key);
        }
        String first = values.next();
        if (!values.hasNext()) {
            return first;
        }
        StringBuilder joined = new StringBuilder();
        for (String value = first; ; value = values.next()) {
            String part = value == null ? "" : value;
            if (joined.length() + part.length() > maxJoinedLength) {
                return null;
            }
            joined.append(part);
            if (!values.hasNext()) {
                return joined.toString();
            }
            joined.append(',');
        }
    }
}
