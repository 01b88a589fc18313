package dev.hopbound;

import dev.hopbound.internal.carrier.FieldSink;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldKind;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The headers of one message whose keys Hopbound knows, whoever wrote them. */
final class KnownFields implements FieldSink {
    /** One value for each key: the newest, or all of a list with each member once. */
    Map<String, String> values = Collections.emptyMap();

    /** Keys that an application may use too, and whose value is bytes, missing or unreadable. */
    Set<String> withoutText = Collections.emptySet();

    /** The keys under which the message has more than that one value. */
    Set<String> piledUp = Collections.emptySet();

    @Override
    public boolean takesOtherTracers() {
        return true;
    }

    @Override
    public void add(Field field, String key, String value) {
        String once = field.repeats.once(value);
        values = values.isEmpty() ? new LinkedHashMap<>() : values;
        if (values.put(key, once) != null || once.length() != value.length()) {
            piledUp = with(piledUp, key);
        }
    }

    @Override
    public void addWithoutText(Field field, String key) {
        if (field.isAlwaysTracing && withoutText.contains(key)) {
            piledUp = with(piledUp, key);
        }
        if (field.kind != FieldKind.TRACEPARENT
                && field.kind != FieldKind.TRACESTATE
                && field.kind != FieldKind.JAEGER) {
            withoutText = with(withoutText, key);
        }
    }

    boolean isEmpty() {
        return values.isEmpty() && withoutText.isEmpty();
    }

    private static Set<String> with(Set<String> keys, String key) {
        Set<String> all = keys.isEmpty() ? new LinkedHashSet<>() : keys;
        all.add(key);
        return all;
    }
}
