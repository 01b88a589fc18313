package dev.hopbound.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The baggage entries of one carrier. There are few, so a list beats a map. */
final class BaggageItems {
    /** The most members that the W3C grammar allows. */
    private static final int MAX_READ = 180;

    final List<BaggageItem> list = new ArrayList<>(4);

    /** Returns whether the item was added, as opposed to replacing another or being one too many. */
    boolean put(BaggageItem item, Set<String> protectedKeys) {
        int index = indexOf(item.key);
        if (index >= 0) {
            list.set(index, item);
            return false;
        }
        return (list.size() < MAX_READ || protectedKeys.contains(item.key)) && list.add(item);
    }

    int indexOf(String key) {
        for (int i = 0; i < list.size(); i++) {
            if (list.get(i).key.equals(key)) {
                return i;
            }
        }
        return -1;
    }

    /** Finds the W3C entry that a {@code uberctx-*} field repeats. Jaeger clients put keys in lower case. */
    int indexOfTwin(String key) {
        int index = indexOf(key);
        for (int i = 0; index < 0 && i < list.size(); i++) {
            if (!list.get(i).cameAsJaeger() && Text.equalsIgnoreCase(list.get(i).key, key)) {
                index = i;
            }
        }
        return index;
    }
}
