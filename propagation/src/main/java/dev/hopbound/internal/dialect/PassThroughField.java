package dev.hopbound.internal.dialect;

/** A legacy tracer's trace id, flag or baggage, passed on as it came. */
public final class PassThroughField {
    public final Field field;
    public final String key;
    public final String value;

    PassThroughField(Field field, String key, String value) {
        this.field = field;
        this.key = key;
        this.value = value;
    }

    public String valueOn(Medium medium) {
        return field.isPrefix ? SofaBaggage.forMedium(value, medium) : value;
    }
}
