package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.Edit;
import io.opentelemetry.context.Context;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A private copy of a message's properties, for one send. It remembers what they were. */
@SuppressWarnings("serial") // It never leaves the hooks.
public final class Draft extends HashMap<String, String> {
    private static final int COPY_ATTEMPTS = 3;

    /** The two W3C fields, which nearly every send adds. */
    private static final int USUALLY_ADDED = 2;

    /** The keys and values as they were copied. Most sends only compare them with the message's, and need no map. */
    private final String[] copied;

    private @Nullable Map<String, String> original;

    /** The context that the application gave the message. It is read from the properties unless it is set before. */
    public @Nullable Context extracted;

    /** The context that it is sent under. */
    public Context context = Context.root();

    /** Null until its fields are written, which happens only in enforce mode. */
    @Nullable
    Edit edit;

    private Draft(Map<String, String> properties) {
        super((properties.size() + USUALLY_ADDED) * 4 / 3 + 1);
        putAll(properties);
        copied = new String[2 * size()];
        int next = 0;
        for (Map.Entry<String, String> property : entrySet()) {
            copied[next++] = property.getKey();
            copied[next++] = property.getValue();
        }
    }

    public static Draft of(Map<String, String> properties) {
        for (int attempt = 1; ; attempt++) {
            try {
                return new Draft(properties);
            } catch (ConcurrentModificationException e) {
                // The client adds an id to a shared message on each thread that sends it first.
                if (attempt == COPY_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Returns whether a map holds the very properties that were copied, and no others. */
    @SuppressWarnings("ReferenceEquality") // The answer only saves work, so an equal string need not count.
    public boolean wasCopiedFrom(Map<String, String> properties) {
        for (int i = 0; i < copied.length; i += 2) {
            if (copied[i + 1] == null || properties.get(copied[i]) != copied[i + 1]) {
                return false;
            }
        }
        return 2 * properties.size() == copied.length;
    }

    /** Returns the value that a key had when it was copied. */
    public @Nullable String before(Object key) {
        return original().get(key);
    }

    /** Returns the new values, and null for each key that has gone. */
    public Map<String, @Nullable String> changes() {
        Map<String, @Nullable String> changes = new HashMap<>(this);
        for (int i = 0; i < copied.length; i += 2) {
            if (Objects.equals(get(copied[i]), copied[i + 1])) {
                changes.remove(copied[i]);
            } else {
                changes.putIfAbsent(copied[i], null);
            }
        }
        return changes;
    }

    /** Takes back any change to one key. */
    public void undo(String key) {
        compute(key, (same, changed) -> before(key));
    }

    private Map<String, String> original() {
        if (original == null) {
            Map<String, String> properties = new HashMap<>();
            for (int i = 0; i < copied.length; i += 2) {
                properties.put(copied[i], copied[i + 1]);
            }
            original = properties;
        }
        return original;
    }
}
