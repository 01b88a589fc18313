package dev.hopbound.conformance;

import dev.hopbound.HeaderCarrier;
import dev.hopbound.HopboundPropagator;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapSetter;
import io.opentelemetry.sdk.trace.data.LinkData;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.opentelemetry.sdk.trace.samplers.SamplingResult;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Wraps a getter, setter, carrier or sampler so that it throws a {@link Fault}. */
final class Faulty {
    private Faulty() {}

    static <C> TextMapGetter<C> getter(TextMapGetter<C> sound, Fault fault) {
        return new TextMapGetter<C>() {
            @Override
            @SuppressWarnings("deprecation") // Hopbound still lists keys, to find other spellings.
            public Iterable<String> keys(C carrier) {
                beneathHopbound(fault).strikeAt(Fault.Site.LISTING_KEYS);
                return sound.keys(carrier);
            }

            @Override
            public @Nullable String get(@Nullable C carrier, String key) {
                beneathHopbound(fault).strikeGetting(key);
                return sound.get(carrier, key);
            }
        };
    }

    static <C> TextMapSetter<C> setter(TextMapSetter<C> sound, Fault fault) {
        return (carrier, key, value) -> {
            beneathHopbound(fault).strikeSetting(key);
            sound.set(carrier, key, value);
        };
    }

    static <M> HeaderCarrier<M> carrier(HeaderCarrier<M> sound, Fault fault) {
        return new HeaderCarrier<M>() {
            @Override
            public Iterable<String> keys(M message) {
                fault.strikeAt(Fault.Site.LISTING_KEYS);
                return sound.keys(message);
            }

            @Override
            public @Nullable String get(M message, String key) {
                fault.strikeGetting(key);
                return sound.get(message, key);
            }

            @Override
            public void set(M message, String key, String value) {
                fault.strikeSetting(key);
                sound.set(message, key, value);
            }

            @Override
            public void remove(M message, String key) {
                sound.remove(message, key);
            }

            @Override
            public List<@Nullable String> getAll(M message, String key) {
                fault.strikeGetting(key);
                return sound.getAll(message, key);
            }

            @Override
            public void replaceValues(M message, String key, int from, int to, @Nullable String value) {
                fault.strikeSetting(key);
                sound.replaceValues(message, key, from, to, value);
            }
        };
    }

    static Sampler sampler(Sampler sound, Fault fault) {
        return new Sampler() {
            @Override
            public SamplingResult shouldSample(
                    Context parent,
                    String traceId,
                    String name,
                    SpanKind kind,
                    Attributes given,
                    List<LinkData> links) {
                fault.strikeAt(Fault.Site.SAMPLER);
                return sound.shouldSample(parent, traceId, name, kind, given, links);
            }

            @Override
            public String getDescription() {
                return sound.getDescription();
            }
        };
    }

    /**
     * Returns the fault only if Hopbound's propagator is the caller. Another that is composed with it need not survive
     * a getter that throws, since OpenTelemetry does not ask that.
     */
    private static Fault beneathHopbound(Fault fault) {
        String hopbound = HopboundPropagator.class.getName();
        return Arrays.stream(Thread.currentThread().getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(hopbound))
                ? fault
                : Fault.NONE;
    }
}
