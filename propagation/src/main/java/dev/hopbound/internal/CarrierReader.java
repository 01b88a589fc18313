package dev.hopbound.internal;

import dev.hopbound.internal.carrier.FieldSink;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldKind;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.log.Guard;
import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.trace.TraceParent;
import dev.hopbound.internal.trace.TraceStateHeader;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Finds the known keys of a carrier in one pass, through a getter that may fail or list them wrongly. */
public final class CarrierReader {
    /** Whether a getter has a {@code getAll} of its own. The inherited one only wraps {@code get} in two objects. */
    private static final ClassValue<Boolean> KNOWS_REPEATED_HEADERS = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> getter) {
            try {
                // OpenTelemetry has the method from 1.50 on.
                Method inherited = TextMapGetter.class.getMethod("getAll", Object.class, String.class);
                return !getter.getMethod("getAll", Object.class, String.class).equals(inherited);
            } catch (NoSuchMethodException | LinkageError e) {
                return false;
            }
        }
    };

    private final FieldTable table;
    private final Map<String, String> settings;
    private final Guard guard;

    CarrierReader(FieldTable table, Map<String, String> settings, Guard guard) {
        this.table = table;
        this.settings = settings;
        this.guard = guard;
    }

    /** Gives the sink each known field. It gets a key again if the carrier lists that more than once. */
    @SuppressWarnings("deprecation") // Any letter case and uberctx-* can be found only by listing the keys.
    public <C> void read(@Nullable C carrier, TextMapGetter<C> getter, FieldSink sink) {
        // A bit for each field that has been read, so that the usual carrier needs no set of keys.
        long found = 0;
        Map<String, Integer> repeated = null;
        boolean listed = false;
        boolean listedAbsentKey = false;
        try {
            Iterable<String> keys = carrier == null ? null : getter.keys(carrier);
            for (String key : keys == null ? Collections.<String>emptyList() : keys) {
                listed = true;
                Field field = table.find(key);
                if (field == null) {
                    SettingsProbe.answer(key, carrier, getter, settings);
                    continue;
                }
                if (field.kind == FieldKind.OTHER && !sink.takesOtherTracers()) {
                    continue;
                }
                // Behind many keys of the user's a list has no bit, and may have come before.
                boolean again = field.bit == 0 ? field.repeats.isList() : (found & field.bit) != 0;
                if (again) {
                    repeated = repeated != null ? repeated : new HashMap<>();
                    if (repeated.merge(key, 1, Integer::sum) > 2) {
                        continue;
                    }
                }
                String value = again && field.repeats.isList() && getter instanceof MergingGetter
                        ? ((MergingGetter<C>) getter).getMerged(carrier, key, field)
                        : get(carrier, getter, key, field.kind.isW3c());
                listedAbsentKey |= value == null;
                if (value != null) {
                    found |= field.bit;
                    sink.add(field, key, value);
                } else {
                    sink.addWithoutText(field, key);
                }
            }
        } catch (Throwable e) {
            guard.failed("Listing a carrier's keys", e);
            listed = false;
        }
        // Some getters list nothing, and Micrometer's lists the propagator's fields and not the carrier's.
        if (!listed || listedAbsentKey) {
            readByName(carrier, getter, found, sink);
        }
    }

    private <C> void readByName(@Nullable C carrier, TextMapGetter<C> getter, long found, FieldSink sink) {
        for (Field field : table.all()) {
            String value = (found & field.bit) != 0 ? null : get(carrier, getter, field.name, field.kind.isW3c());
            if (value != null) {
                sink.add(field, field.name, value);
            }
        }
    }

    /**
     * Returns null also if the getter fails.
     *
     * @param isList whether several values of the header count as one list, as in HTTP
     */
    public <C> @Nullable String get(@Nullable C carrier, TextMapGetter<C> getter, String key, boolean isList) {
        try {
            Iterator<String> values =
                    isList && KNOWS_REPEATED_HEADERS.get(getter.getClass()) ? getter.getAll(carrier, key) : null;
            if (values == null || !values.hasNext()) {
                return getter.get(carrier, key);
            }
            String first = values.next();
            return values.hasNext() ? join(key, first, values) : first;
        } catch (Throwable e) {
            guard.failed("Reading a header", e);
            return null;
        }
    }

    /** A getter for a carrier that lists a key once for each of its values, and gives the newest. */
    public interface MergingGetter<C> extends TextMapGetter<C> {
        /** Returns all values of a list as one. */
        @Nullable
        String getMerged(@Nullable C carrier, String key, Field field);
    }

    /** Stops once the text is too long for its codec to read. */
    private static @Nullable String join(String key, @Nullable String first, Iterator<String> rest) {
        if (Ascii.equalsIgnoreCase(key, TraceParent.KEY)) {
            return Rejected.because(TraceParent.KEY, "there are several, so none can be trusted");
        }
        StringJoiner joined = new StringJoiner(",").add(first == null ? "" : first);
        while (rest.hasNext() && joined.length() <= TraceStateHeader.MAX_LENGTH) {
            String value = rest.next();
            joined.add(value == null ? "" : value);
        }
        return joined.toString();
    }
}
