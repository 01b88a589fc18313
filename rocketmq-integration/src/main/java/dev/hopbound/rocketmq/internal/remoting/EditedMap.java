package dev.hopbound.rocketmq.internal.remoting;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The application's map as one send has edited it. Whoever changes a value in that map meanwhile outranks the edit of that
 * key.
 */
final class EditedMap extends AbstractMap<String, String> {
    private final Map<String, String> own;

    /** The new values, and null for each key that is hidden. */
    private final Map<String, @Nullable String> changes;

    /** What the application's map had under those keys. */
    private final Map<String, String> before;

    /** Whether a later hook has put anything. */
    volatile boolean written;

    EditedMap(Map<String, String> own, Map<String, @Nullable String> changes) {
        this(own, changes, new HashMap<>(4));
        changes.keySet().forEach(key -> before.compute(key, (same, none) -> own.get(key)));
    }

    private EditedMap(Map<String, String> own, Map<String, @Nullable String> changes, Map<String, String> before) {
        this.own = own;
        this.changes = changes;
        this.before = before;
    }

    /** Returns the same edit of the map that a later hook has put in the application's map's place. */
    EditedMap over(Map<String, String> replacement) {
        EditedMap moved = new EditedMap(replacement, changes, before);
        moved.written = true;
        return moved;
    }

    @Override
    public boolean containsKey(Object key) {
        return isEdited(key) ? changes.get(key) != null : own.containsKey(key);
    }

    @Override
    public @Nullable String get(Object key) {
        return isEdited(key) ? changes.get(key) : own.get(key);
    }

    @Override
    public @Nullable String put(String key, String value) {
        written = true;
        // A hook that writes back what it has read must not leave this send's id on the message.
        return value != null && isEdited(key) && value.equals(changes.get(key)) ? value : own.put(key, value);
    }

    @Override
    public @Nullable String remove(Object key) {
        changes.remove(key);
        return own.remove(key);
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        return new AbstractSet<Entry<String, String>>() {
            @Override
            public int size() {
                return entries().size();
            }

            @Override
            public Iterator<Entry<String, String>> iterator() {
                return Collections.unmodifiableList(entries()).iterator();
            }
        };
    }

    private boolean isEdited(Object key) {
        return changes.containsKey(key) && Objects.equals(own.get(key), before.get(key));
    }

    private List<Entry<String, String>> entries() {
        List<Entry<String, String>> entries = new ArrayList<>(own.size() + changes.size());
        for (Entry<String, String> entry : own.entrySet()) {
            if (!isEdited(entry.getKey())) {
                entries.add(entry);
            }
        }
        for (Entry<String, String> change : changes.entrySet()) {
            if (change.getValue() != null && isEdited(change.getKey())) {
                entries.add(change);
            }
        }
        return entries;
    }
}
