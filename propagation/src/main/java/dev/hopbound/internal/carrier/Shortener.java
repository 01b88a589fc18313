package dev.hopbound.internal.carrier;

import dev.hopbound.internal.baggage.BaggageLimits;
import dev.hopbound.internal.dialect.AddedFields;
import dev.hopbound.internal.dialect.Dialects;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.dialect.Medium;
import dev.hopbound.internal.dialect.PathRule;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.text.Utf8;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a broker may do to a message's properties: make long values shorter, and add or remove none. */
public final class Shortener {
    private final Format format;
    private final int threshold;

    /**
     * Has the default settings but for these.
     *
     * @param threshold tracing values of up to so many characters are left alone
     * @throws IllegalArgumentException if a key is no header name, or has another meaning
     */
    public Shortener(Collection<String> pathKeys, int threshold, TrimRules trim) {
        FieldTable fields = new FieldTable(Dialects.BUILT_IN, pathKeys);
        this.format = new Format(
                Format.DEFAULT_DEPTH_CAP,
                PathRule.REPLACE,
                fields,
                new BaggageLimits(BaggageLimits.MAX_BYTES, Collections.emptySet()),
                false,
                new AddedFields(fields, Collections.emptySet(), false, Medium.ROCKETMQ),
                trim.on(Medium.ROCKETMQ));
        this.threshold = threshold;
    }

    /** Returns the length in characters up to which no value is changed. */
    public int harmlessLength() {
        return Math.min(threshold, format.trim.lowestLimit() / Utf8.MAX_BYTES_PER_CHAR);
    }

    /** Returns whether a value of so many characters, or of so many bytes, may have to change. */
    public boolean mayChange(String key, int length) {
        return (length > threshold && format.fields.find(key) != null)
                || length > format.trim.limitOf(key) / Utf8.MAX_BYTES_PER_CHAR;
    }

    /** Returns the changes to make. There are none for properties that have been through it before. */
    public Collection<Change> changesTo(Map<String, String> properties) {
        Map<String, Change> changes = new LinkedHashMap<>();
        Map<String, String> fields = new LinkedHashMap<>(properties);
        fields.values().removeIf(Objects::isNull);
        fields.replaceAll((key, value) -> {
            Field field = value.length() > threshold ? format.fields.find(key) : null;
            return field == null ? value : field.repeats.once(value);
        });
        CarrierView view = CarrierView.of(fields, format);
        fields.forEach((key, value) -> {
            if (!value.equals(properties.get(key)) && view.isTracing(key, value)) {
                changes.put(key, new Change(key, value, Reason.REPEATS, null));
            }
            String cut = view.isOurs(key, value) ? value : Cut.to(format.trim.limitOf(key), value);
            if (!cut.equals(value)) {
                changes.put(key, new Change(key, cut, Reason.TRIM, null));
            }
        });
        for (PathFolder.Fold fold : new PathFolder(format).fold(fields, threshold)) {
            // A packed value can be long for its baggage alone, and that can grow when it is encoded again.
            int length = fields.getOrDefault(fold.key, "").length();
            if (fold.path.length() > threshold && fold.value.length() < length) {
                changes.put(fold.key, new Change(fold.key, fold.value, Reason.PATH, fold.path));
            }
        }
        return changes.values();
    }

    public enum Reason {
        PATH,
        REPEATS,
        TRIM
    }

    /** A property's new value. */
    public static final class Change {
        public final String key;
        public final String value;
        public final Reason reason;

        /** The path that it held, if that is the reason. */
        public final @Nullable CallPath path;

        private Change(String key, String value, Reason reason, @Nullable CallPath path) {
            this.key = key;
            this.value = value;
            this.reason = reason;
            this.path = path;
        }
    }
}
