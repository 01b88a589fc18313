package dev.hopbound;

import dev.hopbound.internal.text.Utf8;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Adds up the headers that it is given, against a message's limits. */
final class Room implements BiConsumer<String, String> {
    private final SizeLimits limits;
    private long textBytes;
    private int texts;
    private int others;

    Room(SizeLimits limits) {
        this.limits = limits;
    }

    /** @param value null if it is not text */
    @Override
    public void accept(String key, @Nullable String value) {
        if (value == null) {
            others++;
        } else {
            textBytes += (long) Utf8.length(key) + Utf8.length(value);
            texts++;
        }
    }

    boolean isOverdrawn() {
        return !limits.allow(textBytes, texts, others);
    }

    Room copy() {
        Room copy = new Room(limits);
        copy.textBytes = textBytes;
        copy.texts = texts;
        copy.others = others;
        return copy;
    }
}
