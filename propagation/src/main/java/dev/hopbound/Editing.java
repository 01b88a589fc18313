package dev.hopbound;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.carrier.CarrierView;
import dev.hopbound.internal.dialect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The writes of one edit to one message. A write that fails does not stop the others. */
final class Editing<M> implements BiConsumer<String, String> {
    private static final String WRITING = "Writing a header";

    final M message;
    private final GuardedCarrier<M> carrier;

    /** Whether any write has succeeded. */
    boolean changed;

    Editing(M message, GuardedCarrier<M> carrier) {
        this.message = message;
        this.carrier = carrier;
    }

    /** Sets a header. */
    @Override
    public void accept(String key, String value) {
        try {
            carrier.unguarded.set(message, key, value);
            changed = true;
        } catch (Throwable e) {
            carrier.codec.guard.failed(WRITING, e);
        }
    }

    void remove(String key) {
        try {
            carrier.unguarded.remove(message, key);
            changed = true;
        } catch (Throwable e) {
            carrier.codec.guard.failed(WRITING, e);
        }
    }

    /** Returns whether it succeeded. */
    boolean replaceValues(String key, int from, int to, @Nullable String value) {
        try {
            carrier.unguarded.replaceValues(message, key, from, to, value);
            changed = true;
            return true;
        } catch (Throwable e) {
            carrier.codec.guard.failed(WRITING, e);
            return false;
        }
    }

    /** Leaves one value under a key that has piled up, unless that is the application's. */
    void keepOnce(String key, KnownFields known, CarrierView view) {
        String value = known.values.get(key);
        int count = value == null ? carrier.valuesOf(message, key).size() : 0;
        if (count > 1) {
            replaceValues(key, 0, count - 1, null);
        } else if (value != null && view.isTracing(key, value)) {
            accept(key, value);
        }
    }

    /** Removes the fields that a send writes afresh, and returns the known ones that stay. */
    Map<String, String> strip(KnownFields known, CarrierView view) {
        Map<String, String> kept = new HashMap<>();
        known.values.forEach((key, value) -> {
            if (view.isRewritten(key, value)) {
                remove(key);
            } else {
                kept.put(key, value);
            }
        });
        for (String key : known.withoutText) {
            if (carrier.isNotText(message, key)) {
                kept.put(key, "");
            }
        }
        for (String key : known.piledUp) {
            if (kept.containsKey(key)) {
                keepOnce(key, known, view);
            }
        }
        // On a carrier that ignores letter case, writing the usual spelling would overwrite the one that stays.
        for (String key : new ArrayList<>(kept.keySet())) {
            Field field = requireNonNull(carrier.codec.format.fields.find(key));
            String value = field.isPrefix || field.name.equals(key)
                    ? null
                    : carrier.codec.reader.get(message, carrier, field.name, false);
            if (value != null) {
                kept.put(field.name, value);
            }
        }
        return kept;
    }
}
