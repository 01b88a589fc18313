package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.internal.carrier.Growth;
import dev.hopbound.internal.text.Utf8;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ImplicitContextKeyed;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** The sizes of a delivery's large properties, so that a send under it can tell which have grown. */
final class LargeValues implements ImplicitContextKeyed {
    static final LargeValues NONE = new LargeValues(Collections.emptyMap());

    private static final ContextKey<LargeValues> KEY = ContextKey.named("hopbound-large-values");

    /** Bytes by key. */
    final Map<String, Integer> sizes;

    private LargeValues(Map<String, Integer> sizes) {
        this.sizes = sizes;
    }

    static LargeValues of(Map<String, String> properties) {
        LargeValues large = NONE;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String value = property.getValue();
            boolean mayBeLarge = value != null && value.length() > Growth.LARGE_BYTES / Utf8.MAX_BYTES_PER_CHAR;
            if (mayBeLarge && property.getKey() != null && Utf8.length(value) >= Growth.LARGE_BYTES) {
                large = large == NONE ? new LargeValues(new HashMap<>()) : large;
                large.sizes.put(property.getKey(), Utf8.length(value));
            }
        }
        return large;
    }

    static LargeValues in(Context context) {
        LargeValues values = context.get(KEY);
        return values != null ? values : NONE;
    }

    /** Returns the largest of each key, since a send under a list may be a copy of any of its messages. */
    LargeValues and(LargeValues other) {
        if (this == NONE || other == NONE) {
            return this == NONE ? other : this;
        }
        Map<String, Integer> both = new HashMap<>(sizes);
        other.sizes.forEach((key, bytes) -> both.merge(key, bytes, Math::max));
        return new LargeValues(both);
    }

    /** Leaves the context as it is if neither has any, which is usual. */
    @Override
    public Context storeInContext(Context context) {
        return in(context) == this ? context : context.with(KEY, this);
    }
}
