package dev.hopbound;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The headers of one kind of message, for a {@link HeaderEditor}. Unlike OpenTelemetry's getter and setter, it can
 * remove a header. What a method throws is logged, and does not reach the editor's caller.
 *
 * @param <M> the message, or its headers
 */
public interface HeaderCarrier<M> {
    /** Returns the carrier of a map whose values are text, or any objects. Only its strings count as text. */
    static <M extends Map<String, ? super String>> HeaderCarrier<M> ofMap() {
        return new MapCarrier<>();
    }

    /** Returns every key of the message. A key that has several values is listed once for each. */
    Iterable<String> keys(M message);

    /**
     * Returns the newest value of a key, or null if there is none or it is not text. A header that is not text is the
     * application's. It counts towards the limit on fields, but not the one on bytes.
     */
    @Nullable
    String get(M message, String key);

    /** Sets a header, in place of every older value of that key. */
    void set(M message, String key, String value);

    /** Removes every value of a key. */
    void remove(M message, String key);

    /**
     * Returns every value of a key, oldest first, with null for one that is not text. Override this and {@link
     * #replaceValues} if a key can repeat, or a list that is split over several headers keeps only its last part.
     */
    default List<@Nullable String> getAll(M message, String key) {
        String value = get(message, key);
        return value == null ? Collections.emptyList() : Collections.singletonList(value);
    }

    /**
     * Replaces a run of a key's values, and leaves its others as they are and in their order.
     *
     * @param from the index in {@link #getAll} of the first to go
     * @param to the index after the last to go
     * @param value the one to put in their place, or null for none
     */
    default void replaceValues(M message, String key, int from, int to, @Nullable String value) {
        if (from != 0 || to != getAll(message, key).size()) {
            throw new UnsupportedOperationException("A carrier that overrides getAll must override replaceValues");
        } else if (value == null) {
            remove(message, key);
        } else {
            set(message, key, value);
        }
    }
}
