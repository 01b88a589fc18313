package dev.hopbound;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.Config;
import dev.hopbound.internal.Lineage;
import dev.hopbound.internal.Settings;
import dev.hopbound.internal.Wire;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a {@link HopboundPropagator}. A bad value throws {@link IllegalArgumentException} and names its setting. */
public final class HopboundPropagatorBuilder {
    private int depthCap = 100;
    private PathPolicy pathPolicy = PathPolicy.REPLACE;
    private @Nullable List<String> dialects;
    private List<String> pathKeys = Collections.emptyList();
    private int baggageMaxBytes = Config.MAX_BAGGAGE_BYTES;
    private List<String> protectedBaggageKeys = Collections.emptyList();
    private boolean jaegerAlways;

    HopboundPropagatorBuilder() {
        applySettings(Settings::fromSystem);
    }

    /** Sets the hops after which a chain goes on in a new, linked trace: 1 to 99,999, by default 100. */
    public HopboundPropagatorBuilder setDepthCap(int depthCap) {
        this.depthCap = Settings.inRange(Settings.DEPTH_CAP, depthCap, 1, Lineage.MAX_DEPTH);
        return this;
    }

    /** Sets what becomes of hierarchical ids, by default {@link PathPolicy#REPLACE}. */
    public HopboundPropagatorBuilder setPathPolicy(PathPolicy pathPolicy) {
        this.pathPolicy = requireNonNull(pathPolicy, Settings.PATH_POLICY);
        return this;
    }

    /**
     * Sets the built-in dialects to read, out of {@code etrace}, {@code eagleeye}, {@code sofa}, {@code pradar} and
     * {@code tlog}. By default all are read.
     */
    public HopboundPropagatorBuilder setDialects(Collection<String> dialects) {
        this.dialects = copy(Settings.DIALECTS, dialects);
        return this;
    }

    /** Sets further keys, in any letter case, whose value is a hierarchical id. */
    public HopboundPropagatorBuilder setPathKeys(Collection<String> pathKeys) {
        this.pathKeys = copy(Settings.PATH_KEYS, pathKeys);
        return this;
    }

    /** Sets the longest {@code baggage} header to write: 0 to 8,192 bytes, by default 8,192. */
    public HopboundPropagatorBuilder setBaggageMaxBytes(int baggageMaxBytes) {
        this.baggageMaxBytes =
                Settings.inRange(Settings.BAGGAGE_MAX_BYTES, baggageMaxBytes, 0, Config.MAX_BAGGAGE_BYTES);
        return this;
    }

    /** Sets the baggage keys that are shed only when all others have been. */
    public HopboundPropagatorBuilder setProtectedBaggageKeys(Collection<String> keys) {
        this.protectedBaggageKeys = copy(Settings.BAGGAGE_PROTECTED_KEYS, keys);
        return this;
    }

    /** Sets whether Jaeger headers are written for every chain. By default only one that came with them gets them. */
    public HopboundPropagatorBuilder setJaegerAlways(boolean jaegerAlways) {
        this.jaegerAlways = jaegerAlways;
        return this;
    }

    /**
     * Applies the {@code otel.hopbound.*} settings that a source has.
     *
     * @param source returns a setting's text, or null if it is not set
     */
    public HopboundPropagatorBuilder applySettings(Function<String, @Nullable String> source) {
        Settings settings = new Settings(requireNonNull(source, "source"));
        settings.readInt(Settings.DEPTH_CAP, this::setDepthCap);
        settings.readEnum(Settings.PATH_POLICY, PathPolicy.class, this::setPathPolicy);
        settings.readList(Settings.DIALECTS, this::setDialects);
        settings.readList(Settings.PATH_KEYS, this::setPathKeys);
        settings.readInt(Settings.BAGGAGE_MAX_BYTES, this::setBaggageMaxBytes);
        settings.readList(Settings.BAGGAGE_PROTECTED_KEYS, this::setProtectedBaggageKeys);
        settings.readBoolean(Settings.JAEGER_ALWAYS, this::setJaegerAlways);
        return this;
    }

    /** Returns a propagator with these settings. */
    public HopboundPropagator build() {
        return new HopboundPropagator(new Wire(new Config(
                depthCap, pathPolicy, dialects, pathKeys, baggageMaxBytes, protectedBaggageKeys, jaegerAlways)));
    }

    private static List<String> copy(String setting, Collection<String> values) {
        List<String> copy = new ArrayList<>(requireNonNull(values, setting));
        copy.forEach(value -> requireNonNull(value, setting));
        return copy;
    }
}
