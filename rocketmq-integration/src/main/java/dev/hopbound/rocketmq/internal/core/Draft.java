package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.Edit;
import io.opentelemetry.context.Context;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A private copy of a message's properties, for one send. It notes what {@link #put} and {@link #remove} change. */
@SuppressWarnings("serial") // It never leaves the hooks.
public final class Draft extends HashMap<String, String> {
    private static final int COPY_ATTEMPTS = 3;

    /** The new values, and null for each key that has gone. */
    public final Map<String, @Nullable String> changes = new HashMap<>(8);

    /** The context that the application gave the message. It is read from the properties unless it is set before. */
    public @Nullable Context extracted;

    /** The context that it is sent under. */
    public Context context = Context.root();

    /** Null until its fields are written, which happens only in enforce mode. */
    @Nullable
    Edit edit;

    private Draft(Map<String, String> properties) {
        super(properties);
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

    @Override
    public @Nullable String put(String key, String value) {
        changes.put(key, value);
        return super.put(key, value);
    }

    @Override
    public @Nullable String remove(Object key) {
        if (containsKey(key)) {
            changes.put((String) key, null);
        }
        return super.remove(key);
    }
}
