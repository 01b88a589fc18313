package dev.hopbound.internal;

/** A legacy tracer's trace id, flag or baggage, passed on as it came. */
final class Carried {
    final Field field;
    final String key;
    final String value;

    Carried(Field field, String key, String value) {
        this.field = field;
        this.key = key;
        this.value = value;
    }
}
