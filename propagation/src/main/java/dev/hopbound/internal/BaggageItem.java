package dev.hopbound.internal;

import io.opentelemetry.context.propagation.TextMapSetter;
import org.jspecify.annotations.Nullable;

/** One baggage entry, with the {@code uberctx-*} field that it came in, if any. */
final class BaggageItem {
    final String key;
    final String value;
    final String metadata;
    private final @Nullable String jaegerKey;
    private final @Nullable String jaegerText;

    BaggageItem(String key, String value, String metadata) {
        this(key, value, metadata, null, null);
    }

    private BaggageItem(
            String key, String value, String metadata, @Nullable String jaegerKey, @Nullable String jaegerText) {
        this.key = key;
        this.value = value;
        this.metadata = metadata;
        this.jaegerKey = jaegerKey;
        this.jaegerText = jaegerText;
    }

    /** Remembers the field, since text that is written back as it came is stable however the peer encodes. */
    BaggageItem cameAs(String field, String text) {
        return new BaggageItem(key, value, metadata, field, Text.isSafe(text, Config.MAX_BAGGAGE_BYTES) ? text : null);
    }

    boolean cameAsJaeger() {
        return jaegerKey != null;
    }

    <C> void writeJaeger(@Nullable C carrier, TextMapSetter<C> setter) {
        // Carriers such as RocketMQ refuse an empty value.
        if (!value.isEmpty()) {
            setter.set(
                    carrier,
                    jaegerKey != null ? jaegerKey : JaegerHeader.BAGGAGE_PREFIX + key,
                    jaegerText != null ? jaegerText : JaegerValue.encode(value));
        }
    }
}
