package dev.hopbound.spring.internal;

import dev.hopbound.HopboundPropagator;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives the W3C fields to Hopbound and leaves the rest, such as B3 and remote baggage fields, to the other propagators.
 * Boot's W3C propagator cannot be taken out of its composite, and would write baggage past the budget.
 * Unless the general mode is enforce, the others do everything, as they would without the starter.
 */
final class PropagatorOverlay implements TextMapPropagator {
    private static final List<String> W3C = Arrays.asList("traceparent", "tracestate", "baggage");

    private final HopboundPropagator hopbound;
    private final TextMapPropagator others;
    private final GeneralMode mode;
    private final Set<String> fields;

    PropagatorOverlay(HopboundPropagator hopbound, TextMapPropagator others, GeneralMode mode) {
        this.mode = mode;
        this.hopbound = hopbound;
        this.others = others;
        Set<String> all = new LinkedHashSet<>(hopbound.fields());
        all.addAll(others.fields());
        this.fields = Collections.unmodifiableSet(all);
    }

    @Override
    public Collection<String> fields() {
        return mode.enforces() ? fields : others.fields();
    }

    @Override
    public <C> void inject(Context context, @Nullable C carrier, TextMapSetter<C> setter) {
        if (!mode.enforces()) {
            others.inject(context, carrier, setter);
            return;
        }
        boolean[] realB3 = {false};
        others.inject(context, carrier, (target, key, value) -> {
            if (!W3C.contains(key)) {
                realB3[0] |= isB3(key);
                setter.set(target, key, value);
            }
        });
        // Hopbound may have SOFATracer's values for the same names.
        hopbound.inject(
                context,
                carrier,
                !realB3[0]
                        ? setter
                        : (target, key, value) -> {
                            if (!isB3(key)) {
                                setter.set(target, key, value);
                            }
                        });
    }

    /** Hopbound comes last, because only its span context holds the lineage. */
    @Override
    public <C> Context extract(Context context, @Nullable C carrier, TextMapGetter<C> getter) {
        if (!mode.enforces()) {
            return others.extract(context, carrier, getter);
        }
        Context theirs = others.extract(context, carrier, new WithoutW3c<>(getter));
        Context result = ExtractedParent.attach(context, hopbound.extract(theirs, carrier, getter));
        Baggage theirBaggage = Baggage.fromContext(theirs);
        Baggage ownBaggage = Baggage.fromContext(result);
        if (theirBaggage.isEmpty() || theirBaggage.equals(ownBaggage)) {
            return result;
        }
        BaggageBuilder both = theirBaggage.toBuilder();
        ownBaggage.forEach((key, entry) -> both.put(key, entry.getValue(), entry.getMetadata()));
        return result.with(both.build());
    }

    private static boolean isB3(String key) {
        return key.regionMatches(true, 0, "X-B3-", 0, "X-B3-".length());
    }

    @Override
    public String toString() {
        return hopbound + " over " + others;
    }

    private static final class WithoutW3c<C> implements TextMapGetter<C> {
        private final TextMapGetter<C> getter;

        WithoutW3c(TextMapGetter<C> getter) {
            this.getter = getter;
        }

        @Override
        @SuppressWarnings("deprecation") // Older versions have nothing else.
        public Iterable<String> keys(C carrier) {
            return getter.keys(carrier);
        }

        @Override
        public @Nullable String get(@Nullable C carrier, String key) {
            return W3C.contains(key) ? null : getter.get(carrier, key);
        }
    }
}
