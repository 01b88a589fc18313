package dev.hopbound.rocketmq.internal.remoting;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The application's map as one send has edited it. A write goes to the application's map, and outranks the edit. */
final class EditedMap extends AbstractMap<String, String> {
    private final Map<String, String> own;

    /** The new values, and null for each key that is hidden. */
    private final Map<String, @Nullable String> changes;

    /** Whether a later hook has put anything. */
    volatile boolean written;

    EditedMap(Map<String, String> own, Map<String, @Nullable String> changes) {
        this.own = own;
        this.changes = changes;
    }

    @Override
    public boolean containsKey(Object key) {
        return changes.containsKey(key) ? changes.get(key) != null : own.containsKey(key);
    }

    @Override
    public @Nullable String get(Object key) {
        return changes.containsKey(key) ? changes.get(key) : own.get(key);
    }

    @Override
    public @Nullable String put(String key, String value) {
        String previous = get(key);
        // A hook that writes back what it has read must not leave this send's fields on the message.
        if (value == null || !value.equals(changes.get(key))) {
            own.put(key, value);
            changes.remove(key);
            written = true;
        }
        return previous;
    }

    @Override
    public @Nullable String remove(Object key) {
        String previous = get(key);
        own.remove(key);
        changes.remove(key);
        return previous;
    }

    @Override
    public void clear() {
        own.clear();
        changes.clear();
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
                return new Entries(entries());
            }
        };
    }

    /** Leaves a copy of this map as a copy of the application's would be. Any other map stays as it is. */
    @SuppressWarnings("ReferenceEquality") // Only a copy has the very strings.
    void removeEditFrom(Map<String, String> copy) {
        if (copy.get("UNIQ_KEY") != own.get("UNIQ_KEY")) {
            return;
        }
        changes.forEach((key, value) -> {
            if (value == copy.get(key)) {
                copy.compute(key, (same, lent) -> own.get(key));
            }
        });
    }

    private List<Entry<String, String>> entries() {
        List<Entry<String, String>> entries = new ArrayList<>(own.size() + changes.size());
        for (Entry<String, String> entry : own.entrySet()) {
            if (!changes.containsKey(entry.getKey())) {
                entries.add(entry);
            }
        }
        for (Entry<String, String> change : changes.entrySet()) {
            if (change.getValue() != null) {
                entries.add(change);
            }
        }
        return entries;
    }

    private final class Entries implements Iterator<Entry<String, String>> {
        private final List<Entry<String, String>> entries;
        private int next;

        Entries(List<Entry<String, String>> entries) {
            this.entries = entries;
        }

        @Override
        public boolean hasNext() {
            return next < entries.size();
        }

        @Override
        public Entry<String, String> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return entries.get(next++);
        }

        @Override
        public void remove() {
            EditedMap.this.remove(entries.get(next - 1).getKey());
        }
    }
}
