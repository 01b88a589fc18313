package dev.hopbound;

import dev.hopbound.internal.carrier.CarrierView;
import dev.hopbound.internal.carrier.Cut;
import dev.hopbound.internal.carrier.Format;
import dev.hopbound.internal.carrier.TrimRules;
import dev.hopbound.internal.text.Utf8;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Applies the user's trim rules to one message. A key takes the bytes of its values, and of its name for each repeat.
 * Over its limit it keeps the first value and the newest that fit, and if even two are too much, their ends.
 */
final class Trimmer<M> {
    private final Editing<M> editing;
    private final GuardedCarrier<M> carrier;

    Trimmer(Editing<M> editing, GuardedCarrier<M> carrier) {
        this.editing = editing;
        this.carrier = carrier;
    }

    void apply(Format format) {
        Map<String, Integer> listings = new LinkedHashMap<>();
        for (String key : carrier.keys(editing.message)) {
            if (key != null && format.trim.limitOf(key) != TrimRules.NO_LIMIT) {
                listings.merge(key, 1, Integer::sum);
            }
        }
        if (listings.isEmpty()) {
            return;
        }
        KnownFields known = carrier.knownFields(editing.message);
        CarrierView view = CarrierView.of(known.values, format);
        listings.forEach((key, count) -> {
            List<@Nullable String> values = carrier.valuesOf(editing.message, key);
            String knownValue = known.values.get(key);
            // A carrier that does not show every value could only lose the first.
            if (values.size() >= count && (knownValue == null || !view.isOurs(key, knownValue))) {
                trim(key, values, format.trim.limitOf(key));
            }
        });
    }

    private void trim(String key, List<@Nullable String> values, int limit) {
        int newest = values.size() - 1;
        if (newest == 0) {
            cut(key, 0, values.get(0), limit);
            return;
        }
        int firstBytes = bytesOf(values.get(0));
        int newestBytes = bytesOf(values.get(newest));
        int name = Utf8.length(key);
        long room = (long) limit - firstBytes - name - newestBytes;
        int from = newest;
        // What is not text is of no known size, so it is not known to fit.
        while (from > 1 && values.get(from - 1) != null && name + bytesOf(values.get(from - 1)) <= room) {
            room -= name + bytesOf(values.get(--from));
        }
        if (from > 1 && !editing.replaceValues(key, 1, from, null)) {
            return;
        }
        int both = Math.max(TrimRules.MIN_BYTES, limit - name);
        if (firstBytes + newestBytes > both) {
            int forFirst = Math.min(firstBytes, Math.max(both / 2, both - newestBytes));
            cut(key, 0, values.get(0), forFirst);
            cut(key, 1, values.get(newest), both - forFirst);
        }
    }

    private void cut(String key, int index, @Nullable String value, int bytes) {
        if (value != null && Utf8.length(value) > bytes) {
            editing.replaceValues(key, index, index + 1, Cut.to(bytes, value));
        }
    }

    private static int bytesOf(@Nullable String value) {
        return value == null ? 0 : Utf8.length(value);
    }
}
