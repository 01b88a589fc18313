package dev.hopbound.internal.dialect;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.baggage.BaggageHeader;
import dev.hopbound.internal.baggage.JaegerBaggage;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.Utf8;
import dev.hopbound.internal.trace.JaegerHeader;
import dev.hopbound.internal.trace.TraceParent;
import dev.hopbound.internal.trace.TraceStateHeader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the field that a carrier's key names, mostly by its length and first letter alone. */
public final class FieldTable {
    /** The hops that a chain had made when it was dead-lettered. After a replay, its allowance counts from there. */
    public static final String PARKED_AT = "hopbound-parked-at";

    /** Which of a chain's hops count against a limit, once it has been on a topic that has none. */
    public static final String TALLY = "hopbound-tally";

    private static final int MAX_KEY_LENGTH = 64;
    private static final int BUCKETS = 1_024;

    private static final DialectRow STANDARD = new DialectRow("standard", "", DialectRow.Names.OWN)
            .with(FieldKind.TRACEPARENT, TraceParent.KEY, Repeats.JOINED)
            .with(FieldKind.TRACESTATE, TraceStateHeader.KEY, Repeats.TRACESTATE)
            .with(FieldKind.BAGGAGE, BaggageHeader.KEY, Repeats.BAGGAGE)
            .with(FieldKind.JAEGER, JaegerHeader.KEY, Repeats.JOINED)
            .with(FieldKind.JAEGER_BAGGAGE, JaegerBaggage.PREFIX + '*')
            .with(FieldKind.MARK, PARKED_AT)
            .with(FieldKind.MARK, TALLY);

    /** For the hooks, which set the tally on a chain that came without one. */
    public static final Field TALLY_FIELD = new Field(TALLY, FieldKind.MARK, STANDARD, Integer.MAX_VALUE);

    private final List<DialectRow> rows = new ArrayList<>();
    private final List<Field> read = new ArrayList<>();
    private final Field[][] buckets = new Field[BUCKETS][];
    private Field[] prefixes = {};

    /** A bit for the first letter of each prefix, so that most keys are compared with none. */
    private int prefixLetters;

    private int count;

    /**
     * @param dialects in order of precedence
     * @param pathKeys further keys that hold a path
     * @throws IllegalArgumentException if a key is no header name, or has another meaning
     */
    public FieldTable(List<DialectRow> dialects, Collection<String> pathKeys) {
        Arrays.fill(buckets, new Field[0]);
        add(STANDARD, "");
        for (DialectRow dialect : dialects) {
            if (!givesWay(dialect, dialects, pathKeys)) {
                rows.add(dialect);
                add(dialect, DialectRow.settingOf(dialect.name));
            }
        }
        for (String key : pathKeys) {
            Field known = find(key);
            if (known == null || !(known.kind.isPath() || known.kind == FieldKind.PARENT_PATH)) {
                add(DialectRow.named(key, "0").with(FieldKind.PATH, key), "otel.hopbound.path.keys");
            }
        }
        for (DialectRow other : Dialects.OTHERS) {
            other.keys.keySet().stream().filter(key -> find(key) == null).forEach(key -> add(key, other));
        }
    }

    public static boolean isKey(String key) {
        return key.length() <= MAX_KEY_LENGTH && Ascii.isToken(key, 0, key.length());
    }

    public @Nullable Field find(@Nullable String key) {
        if (key == null || key.isEmpty()) {
            return null;
        }
        for (Field field : buckets[bucketOf(key)]) {
            if (Ascii.equalsIgnoreCase(key, field.name)) {
                return field;
            }
        }
        for (int i = 0; (prefixLetters & 1 << key.charAt(0)) != 0 && i < prefixes.length; i++) {
            if (Ascii.startsWithIgnoreCase(key, prefixes[i].name)) {
                return prefixes[i];
            }
        }
        return null;
    }

    /** Returns the path in this field, if the key is a dialect's and the value holds one. */
    public @Nullable CallPath pathIn(@Nullable String key, String value) {
        Field field = find(key);
        PathField read = key == null || field == null ? null : PathField.read(field, key, value);
        return read == null ? null : read.path;
    }

    /** Returns whether this field holds a path longer than any that Hopbound writes. */
    public boolean holdsLongPath(@Nullable String key, String value) {
        CallPath path = value.length() > CallPath.MAX_WRITTEN_LENGTH ? pathIn(key, value) : null;
        return path != null && path.isLong();
    }

    /** Returns whether this could be a hierarchical tracer's trace id, such as a {@code reqId}, with or without a path. */
    public boolean mayBeTraceId(@Nullable String key, @Nullable String value) {
        Field field = find(key);
        return field != null
                && field.kind == FieldKind.LEGACY_TRACE_ID
                && !field.dialect.sharesNames()
                && value != null
                && Utf8.isSafe(value, field.kind.maxBytes);
    }

    /** Returns the fields that extraction reads and that can be asked for by name. */
    public List<Field> all() {
        return read;
    }

    /** Returns the hierarchical tracers' rows. */
    List<DialectRow> rows() {
        return rows;
    }

    /** Where a tracer has several rows or shares its names, what the user says of one of those keys comes first. */
    private static boolean givesWay(DialectRow row, List<DialectRow> dialects, Collection<String> pathKeys) {
        if (!row.sharesNames() && !row.media.contains(Medium.DUBBO)) {
            return false;
        }
        return (row.keys.containsValue(FieldKind.REQUEST_ID)
                        && pathKeys.stream().anyMatch(row::hasKey))
                || dialects.stream()
                        .filter(other -> other.names == DialectRow.Names.THE_USERS)
                        .anyMatch(other -> other.keys.keySet().stream().anyMatch(row::hasKey));
    }

    private void add(DialectRow dialect, String setting) {
        for (String key : dialect.keys.keySet()) {
            Field known = find(key);
            if (!isKey(key) || (known != null && (!known.isPrefix || known.dialect == STANDARD))) {
                throw new IllegalArgumentException(setting + " takes header names of at most " + MAX_KEY_LENGTH
                        + " characters that have no other meaning, not '" + key + "'");
            }
            add(key, dialect);
        }
    }

    private void add(String key, DialectRow dialect) {
        Field field = new Field(key, requireNonNull(dialect.keys.get(key)), dialect, count++);
        if (field.isPrefix) {
            prefixes = with(prefixes, field);
            prefixLetters |= 1 << key.charAt(0);
            return;
        }
        buckets[bucketOf(key)] = with(buckets[bucketOf(key)], field);
        if (field.kind != FieldKind.OTHER && field.kind != FieldKind.PARENT_PATH) {
            read.add(field);
        }
    }

    private static Field[] with(Field[] fields, Field another) {
        Field[] longer = Arrays.copyOf(fields, fields.length + 1);
        longer[fields.length] = another;
        return longer;
    }

    /** The low five bits of a letter, which are also all that a shift uses, are the same in both cases. */
    private static int bucketOf(String key) {
        return (key.length() << 5 | (key.charAt(0) & 0x1f)) & (BUCKETS - 1);
    }
}
