package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.Draft;
import java.util.AbstractMap;
import java.util.HashMap;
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
    private final Draft draft;

    /** Whether a later hook has put anything. */
    volatile boolean written;

    EditedMap(Map<String, String> own, Draft draft) {
        this.own = own;
        this.draft = draft;
    }

    /** Returns the same edit of the map that a later hook has put in the application's map's place. */
    EditedMap over(Map<String, String> replacement) {
        EditedMap moved = new EditedMap(replacement, draft);
        moved.written = true;
        return moved;
    }

    @Override
    public boolean containsKey(Object key) {
        return (isEdited(key) ? draft : own).containsKey(key);
    }

    @Override
    public @Nullable String get(Object key) {
        return (isEdited(key) ? draft : own).get(key);
    }

    @Override
    public @Nullable String put(String key, String value) {
        written = true;
        // A hook that writes back what it has read must not leave this send's id on the message.
        return value != null && isEdited(key) && value.equals(draft.get(key)) ? value : own.put(key, value);
    }

    @Override
    public @Nullable String remove(Object key) {
        if (key instanceof String) {
            draft.undo((String) key);
        }
        return own.remove(key);
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        if (draft.wasCopiedFrom(own)) {
            return draft.entrySet();
        }
        Map<String, String> edited = new HashMap<>(own);
        for (String key : draft.changes().keySet()) {
            if (isEdited(key)) {
                edited.compute(key, (same, old) -> draft.get(key));
            }
        }
        return edited.entrySet();
    }

    private boolean isEdited(Object key) {
        String before = draft.before(key);
        return Objects.equals(own.get(key), before) && !Objects.equals(draft.get(key), before);
    }
}
