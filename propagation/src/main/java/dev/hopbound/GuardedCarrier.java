package dev.hopbound;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.CarrierReader;
import dev.hopbound.internal.Codec;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.text.Utf8;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A framework's carrier as the editor reads it. A failure on one header does not stop the work on the others. */
final class GuardedCarrier<M> implements CarrierReader.MergingGetter<M> {
    private static final String MEASURING = "Measuring a message";
    private static final String READING = "Reading a header";

    final HeaderCarrier<M> unguarded;
    final Codec codec;

    GuardedCarrier(HeaderCarrier<M> carrier, Codec codec) {
        this.unguarded = requireNonNull(carrier, "carrier");
        this.codec = codec;
    }

    @Override
    @SuppressWarnings("deprecation") // Any letter case and uberctx-* can be found only by listing the keys.
    public Iterable<String> keys(M message) {
        return unguarded.keys(message);
    }

    @Override
    public @Nullable String get(@Nullable M message, String key) {
        return message == null ? null : unguarded.get(message, key);
    }

    @Override
    public @Nullable String getMerged(@Nullable M message, String key, Field field) {
        String newest = codec.reader.get(message, this, key, false);
        if (message == null || newest == null) {
            return null;
        }
        List<@Nullable String> all = valuesOf(message, key);
        List<String> older = new ArrayList<>();
        all.stream().limit(Math.max(0, all.size() - 1)).filter(Objects::nonNull).forEach(older::add);
        return older.isEmpty() ? newest : field.repeats.merge(older, newest);
    }

    /** Returns none if they cannot be read. */
    List<@Nullable String> valuesOf(M message, String key) {
        try {
            return new ArrayList<>(unguarded.getAll(message, key));
        } catch (Throwable e) {
            codec.guard.failed(READING, e);
            return new ArrayList<>();
        }
    }

    KnownFields knownFields(M message) {
        KnownFields known = new KnownFields();
        codec.reader.read(message, this, known);
        return known;
    }

    /** Bytes are the application's. A header that only cannot be read may be a path, and so may be overwritten. */
    boolean isNotText(M message, String key) {
        try {
            return unguarded.get(message, key) == null;
        } catch (Throwable e) {
            codec.guard.failed(READING, e);
            return false;
        }
    }

    /** Counts bytes only if the number of characters leaves it in doubt. */
    boolean fits(M message, SizeLimits limits) {
        if (limits.isNone()) {
            return true;
        }
        try {
            Iterable<String> keys = unguarded.keys(message);
            if (!(keys instanceof Set)) {
                // A key may repeat, and its older values may be the longer.
                return !roomOn(message, limits).isOverdrawn();
            }
            long chars = 0;
            int texts = 0;
            int others = 0;
            for (String key : keys) {
                String value = key == null ? null : unguarded.get(message, key);
                if (value == null) {
                    others++;
                } else {
                    chars += (long) key.length() + value.length();
                    texts++;
                }
                if (!limits.allow(chars * Utf8.MAX_BYTES_PER_CHAR, texts, others)) {
                    return !roomOn(message, limits).isOverdrawn();
                }
            }
        } catch (Throwable e) {
            codec.guard.failed(MEASURING, e);
        }
        return true;
    }

    Room roomOn(M message, SizeLimits limits) {
        Room room = new Room(limits);
        try {
            Map<String, Iterator<@Nullable String>> uncounted = new HashMap<>();
            for (String key : unguarded.keys(message)) {
                if (key != null && !room.isOverdrawn()) {
                    Iterator<@Nullable String> values = uncounted.computeIfAbsent(
                            key, unused -> unguarded.getAll(message, key).iterator());
                    room.accept(key, values.hasNext() ? values.next() : unguarded.get(message, key));
                }
            }
        } catch (Throwable e) {
            codec.guard.failed(MEASURING, e);
        }
        return room;
    }
}
