package dev.hopbound.internal.carrier;

import dev.hopbound.internal.dialect.Field;

/** Takes the fields of a carrier whose keys Hopbound knows. */
public interface FieldSink {
    void add(Field field, String key, String value);

    /** Returns whether it also takes the fields that Hopbound only keeps from piling up. */
    default boolean takesOtherTracers() {
        return false;
    }

    /** Takes a key that the carrier lists, but gave no text for. */
    default void addWithoutText(Field field, String key) {}
}
