package dev.hopbound.internal.carrier;

import dev.hopbound.internal.baggage.BaggageHeader;
import dev.hopbound.internal.baggage.JaegerBaggage;
import dev.hopbound.internal.dialect.DialectFields;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldKind;
import dev.hopbound.internal.trace.JaegerHeader;
import dev.hopbound.internal.trace.TraceParent;
import dev.hopbound.internal.trace.TraceStateHeader;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tracing fields of one carrier, and which of them are tracing's at all. */
public final class CarrierView implements FieldSink {
    private final Format format;

    /** The spelling that counts of each standard header that has come in another than the usual one. */
    private @Nullable Map<Field, String> spellings;

    @Nullable
    String traceParent;

    @Nullable
    String traceState;

    @Nullable
    String jaeger;

    public @Nullable String baggage;
    public JaegerBaggage jaegerBaggage = JaegerBaggage.NONE;
    public DialectFields dialects = DialectFields.NONE;

    /** Starts an empty view. Call {@link #add} for each field, then {@link #finish}. */
    public CarrierView(Format format) {
        this.format = format;
    }

    public static CarrierView of(Map<String, String> fields, Format format) {
        CarrierView view = new CarrierView(format);
        for (Map.Entry<String, String> entry : fields.entrySet()) {
            Field field = format.fields.find(entry.getKey());
            if (field != null && entry.getValue() != null) {
                view.add(field, entry.getKey(), entry.getValue());
            }
        }
        return view.finish();
    }

    @Override
    public void add(Field field, String key, String value) {
        if (field.kind == FieldKind.TRACEPARENT) {
            traceParent = preferred(field, key, value, traceParent);
        } else if (field.kind == FieldKind.TRACESTATE) {
            traceState = preferred(field, key, value, traceState);
        } else if (field.kind == FieldKind.BAGGAGE) {
            baggage = preferred(field, key, value, baggage);
        } else if (field.kind == FieldKind.JAEGER) {
            jaeger = preferred(field, key, value, jaeger);
        } else if (field.kind == FieldKind.JAEGER_BAGGAGE) {
            jaegerBaggage = jaegerBaggage.read(key, value, format.baggage);
        } else if (field.kind != FieldKind.OTHER && field.kind != FieldKind.PARENT_PATH) {
            dialects = dialects.read(field, key, field.repeats.once(value));
        }
    }

    public CarrierView finish() {
        if (dialects != DialectFields.NONE) {
            dialects.forgetUnrelated(format.pathRule);
        }
        return this;
    }

    /**
     * Returns whether a field of this carrier is one that Hopbound writes afresh on every send, so that the old value
     * must go. The exact names of the trace headers mean nothing else. Under any other name, the value decides.
     */
    public boolean isRewritten(String key, String value) {
        Field field = format.fields.find(key);
        if (field == null) {
            return false;
        }
        switch (field.kind) {
            case TRACEPARENT:
            case TRACESTATE:
            case JAEGER:
                return key.equals(field.name) || isReadable(field, value);
            case JAEGER_BAGGAGE:
                return true;
            case BAGGAGE:
                return isReadable(field, value);
            case PARENT_PATH:
                return dialects.hasPathOf(field.dialect);
            default:
                return dialects.pathIn(field, key, value) != null;
        }
    }

    /** Returns whether Hopbound writes a field of this carrier afresh, or passes it on. */
    public boolean isOurs(String key, String value) {
        return isRewritten(key, value) || dialects.carries(key);
    }

    /** Returns whether a field of this carrier is any tracer's. */
    public boolean isTracing(String key, String value) {
        Field field = format.fields.find(key);
        return field != null && (field.isAlwaysTracing || isOurs(key, value));
    }

    private String preferred(Field field, String key, String value, @Nullable String earlier) {
        if (earlier != null) {
            String earlierKey = spellings == null ? field.name : spellings.getOrDefault(field, field.name);
            boolean readable = isReadable(field, value);
            if (readable == isReadable(field, earlier) ? !field.prefers(key, earlierKey) : !readable) {
                return earlier;
            }
        }
        if (spellings != null || !key.equals(field.name)) {
            spellings = spellings != null ? spellings : new HashMap<>();
            spellings.put(field, key);
        }
        return value;
    }

    private static boolean isReadable(Field standard, String value) {
        switch (standard.kind) {
            case TRACEPARENT:
                return TraceParent.parse(value) != null;
            case TRACESTATE:
                return !TraceStateHeader.parse(value).isEmpty();
            case JAEGER:
                return JaegerHeader.parse(value, null) != null;
            default:
                return BaggageHeader.isValid(value);
        }
    }
}
