package dev.hopbound.internal;

import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The known keys of one carrier, found in one pass. */
final class Fields<C> {
    /** OpenTelemetry has {@code getAll} from 1.50 on. */
    private static final boolean HAS_GET_ALL = Arrays.stream(TextMapGetter.class.getMethods())
            .anyMatch(method -> method.getName().equals("getAll"));

    private final @Nullable C carrier;
    private final TextMapGetter<C> getter;
    private final Config config;

    private @Nullable String traceParentKey;
    private @Nullable String traceStateKey;
    private @Nullable String baggageKey;
    private @Nullable String jaegerKey;
    JaegerBaggage jaegerBaggage = JaegerBaggage.NONE;
    Legacy legacy = Legacy.NONE;

    @SuppressWarnings("deprecation") // Any letter case and uberctx-* can be found only by listing the keys.
    Fields(@Nullable C carrier, TextMapGetter<C> getter, Config config) {
        this.config = config;
        this.carrier = carrier;
        this.getter = getter;
        boolean listed = false;
        Iterable<String> keys = carrier == null ? null : getter.keys(carrier);
        if (keys != null) {
            for (String key : keys) {
                listed = true;
                Field field = config.fields.find(key);
                if (field != null) {
                    note(field, key);
                }
            }
        }
        if (!listed) {
            probe();
        }
    }

    boolean isEmpty() {
        return traceParentKey == null
                && baggageKey == null
                && jaegerKey == null
                && jaegerBaggage.size() == 0
                && legacy.isEmpty();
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

    private @Nullable String get(String key) {
        return getter.get(carrier, key);
    }

    /** A getter need not list its keys; then the usual spellings are asked for by name. */
    private void probe() {
        for (Field field : config.fields.all()) {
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
                jaegerBaggage = jaegerBaggage.read(key, get(key), config.protectedKeys);
                break;
            default:
                legacy = legacy.read(field, key, get(key));
        }
    }

    private static @Nullable String preferred(Field field, String key, @Nullable String other) {
        return field.prefers(key, other) ? key : other;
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
