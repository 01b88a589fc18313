package dev.hopbound;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.Codec;
import dev.hopbound.internal.Settings;
import dev.hopbound.internal.SystemSettings;
import dev.hopbound.internal.baggage.BaggageHeader;
import dev.hopbound.internal.baggage.BaggageLimits;
import dev.hopbound.internal.carrier.Format;
import dev.hopbound.internal.carrier.TrimRules;
import dev.hopbound.internal.dialect.AddedFields;
import dev.hopbound.internal.dialect.DialectRow;
import dev.hopbound.internal.dialect.Dialects;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.dialect.Medium;
import dev.hopbound.internal.dialect.PathRule;
import dev.hopbound.internal.trace.Lineage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds a {@link HopboundPropagator}. A bad value throws {@link IllegalArgumentException} and names its setting. */
public final class HopboundPropagatorBuilder {
    private final SystemSettings system = new SystemSettings();
    private final Map<String, Dialect> customDialects = new LinkedHashMap<>();
    private int depthCap = Format.DEFAULT_DEPTH_CAP;
    private PathPolicy pathPolicy = PathPolicy.REPLACE;
    private List<String> dialects = Dialects.BUILT_IN_NAMES;
    private List<String> pathKeys = Collections.emptyList();
    private int baggageMaxBytes = BaggageLimits.MAX_BYTES;
    private List<String> protectedBaggageKeys = Collections.emptyList();
    private boolean jaegerAlways;
    private List<String> dialectsAlways = Collections.emptyList();
    private boolean b3Reserved;
    private TrimRules trim = TrimRules.NONE;

    HopboundPropagatorBuilder() {
        apply(system.settings());
    }

    /** Sets the hops after which a chain goes on in a new, linked trace: 1 to 99,999, by default 100. */
    public HopboundPropagatorBuilder setDepthCap(int depthCap) {
        this.depthCap = Settings.inRange(Settings.DEPTH_CAP, depthCap, 1, Lineage.MAX_DEPTH);
        return overriding(Settings.DEPTH_CAP);
    }

    /** Sets what becomes of hierarchical ids, by default {@link PathPolicy#REPLACE}. */
    public HopboundPropagatorBuilder setPathPolicy(PathPolicy pathPolicy) {
        this.pathPolicy = requireNonNull(pathPolicy, Settings.PATH_POLICY);
        return overriding(Settings.PATH_POLICY);
    }

    /**
     * Sets the built-in dialects to read, out of {@code etrace}, {@code eagleeye}, {@code sofa}, {@code pradar},
     * {@code tlog} and {@code dotnet}, in any letter case. By default all are read.
     */
    public HopboundPropagatorBuilder setDialects(Collection<String> dialects) {
        List<String> known = Dialects.BUILT_IN_NAMES;
        List<String> names = checked(
                Settings.DIALECTS,
                dialects,
                name -> known.contains(name.toLowerCase(Locale.ROOT)),
                "names out of " + known);
        names.replaceAll(name -> name.toLowerCase(Locale.ROOT));
        this.dialects = names;
        return overriding(Settings.DIALECTS);
    }

    /** Adds a dialect to read after the built-in ones, in place of any other of the same name. */
    public HopboundPropagatorBuilder addDialect(Dialect dialect) {
        customDialects.put(requireNonNull(dialect, "dialect").row.name, dialect);
        return this;
    }

    /**
     * Sets the dialects, built in or added, to write for every chain. By default only one that came with a dialect gets
     * it.
     */
    public HopboundPropagatorBuilder setDialectsAlways(Collection<String> dialects) {
        dialectsAlways = checked(Settings.DIALECTS_ALWAYS, dialects, name -> true, "names");
        dialectsAlways.replaceAll(name -> name.toLowerCase(Locale.ROOT));
        return overriding(Settings.DIALECTS_ALWAYS);
    }

    /** Sets whether another propagator writes the {@code X-B3-*} headers, so that SOFATracer's values must not. */
    public HopboundPropagatorBuilder setB3Reserved(boolean b3Reserved) {
        this.b3Reserved = b3Reserved;
        return overriding(Settings.B3_RESERVED);
    }

    /**
     * Sets limits on headers that are not tracing's, each as {@code KEY=BYTES}, where a key may end in {@code *}. An
     * editor cuts what is over its limit. By default there are none, and no such header is changed.
     */
    public HopboundPropagatorBuilder setTrim(Collection<String> rules) {
        trim = TrimRules.parse(Settings.TRIM, checked(Settings.TRIM, rules, rule -> true, "rules"));
        return overriding(Settings.TRIM);
    }

    /** Sets further keys, in any letter case, whose value is a hierarchical id. */
    public HopboundPropagatorBuilder setPathKeys(Collection<String> pathKeys) {
        this.pathKeys =
                checked(Settings.PATH_KEYS, pathKeys, FieldTable::isKey, "header names of at most 64 characters");
        return overriding(Settings.PATH_KEYS);
    }

    /** Sets the longest {@code baggage} header to write: 0 to 8,192 bytes, by default 8,192. */
    public HopboundPropagatorBuilder setBaggageMaxBytes(int baggageMaxBytes) {
        this.baggageMaxBytes =
                Settings.inRange(Settings.BAGGAGE_MAX_BYTES, baggageMaxBytes, 0, BaggageLimits.MAX_BYTES);
        return overriding(Settings.BAGGAGE_MAX_BYTES);
    }

    /** Sets the baggage keys that are shed only when all others have been. */
    public HopboundPropagatorBuilder setProtectedBaggageKeys(Collection<String> keys) {
        protectedBaggageKeys = checked(Settings.BAGGAGE_PROTECTED_KEYS, keys, BaggageHeader::isKey, "W3C baggage keys");
        return overriding(Settings.BAGGAGE_PROTECTED_KEYS);
    }

    /** Sets whether Jaeger headers are written for every chain. By default only one that came with them gets them. */
    public HopboundPropagatorBuilder setJaegerAlways(boolean jaegerAlways) {
        this.jaegerAlways = jaegerAlways;
        return overriding(Settings.JAEGER_ALWAYS);
    }

    /**
     * Applies the {@code otel.hopbound.*} settings that a source has.
     *
     * @param source returns a setting's text, or null if it is not set
     */
    public HopboundPropagatorBuilder applySettings(Function<String, @Nullable String> source) {
        apply(new Settings(requireNonNull(source, "source")));
        return this;
    }

    /** Returns a propagator with these settings. A bad system setting throws here, unless it has been overridden. */
    public HopboundPropagator build() {
        system.check();
        List<DialectRow> rows = new ArrayList<>(Dialects.BUILT_IN);
        rows.removeIf(row -> !dialects.contains(row.name) || customDialects.containsKey(row.name));
        customDialects.values().forEach(dialect -> rows.add(dialect.row));
        checkDialectsAlways(rows);
        FieldTable fields = new FieldTable(rows, pathKeys);
        Format format = new Format(
                depthCap,
                PathRule.valueOf(pathPolicy.name()),
                fields,
                new BaggageLimits(baggageMaxBytes, protectedBaggageKeys),
                jaegerAlways,
                new AddedFields(fields, dialectsAlways, b3Reserved, Medium.UNKNOWN),
                trim);
        return new HopboundPropagator(new Codec(format, asSettings()));
    }

    private void checkDialectsAlways(List<DialectRow> rows) {
        List<String> read = rows.stream().map(row -> row.name).distinct().collect(Collectors.toList());
        checked(Settings.DIALECTS_ALWAYS, dialectsAlways, read::contains, "names out of " + read);
        if (pathPolicy == PathPolicy.DROP && !dialectsAlways.isEmpty()) {
            throw new IllegalArgumentException(Settings.DIALECTS_ALWAYS + " asks for paths, which "
                    + Settings.PATH_POLICY + "=drop does not write");
        }
    }

    private void apply(Settings settings) {
        settings.readInt(Settings.DEPTH_CAP, this::setDepthCap);
        settings.readEnum(Settings.PATH_POLICY, PathPolicy.class, this::setPathPolicy);
        settings.readList(Settings.DIALECTS, this::setDialects);
        settings.readList(Settings.CUSTOM_DIALECTS, names -> {
            names.forEach(name -> addDialect(Dialect.read(name, settings)));
            overriding(Settings.CUSTOM_DIALECTS);
        });
        settings.readList(Settings.PATH_KEYS, this::setPathKeys);
        settings.readInt(Settings.BAGGAGE_MAX_BYTES, this::setBaggageMaxBytes);
        settings.readList(Settings.BAGGAGE_PROTECTED_KEYS, this::setProtectedBaggageKeys);
        settings.readBoolean(Settings.JAEGER_ALWAYS, this::setJaegerAlways);
        settings.readList(Settings.DIALECTS_ALWAYS, this::setDialectsAlways);
        settings.readBoolean(Settings.B3_RESERVED, this::setB3Reserved);
        settings.readList(Settings.TRIM, this::setTrim);
    }

    /** Returns what {@link #apply} reads. Each list ends in a comma, so that an empty one does not count as unset. */
    private Map<String, String> asSettings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put(Settings.DEPTH_CAP, String.valueOf(depthCap));
        settings.put(Settings.PATH_POLICY, pathPolicy.name());
        settings.put(Settings.DIALECTS, String.join(",", dialects) + ',');
        settings.put(Settings.CUSTOM_DIALECTS, String.join(",", customDialects.keySet()) + ',');
        settings.put(Settings.PATH_KEYS, String.join(",", pathKeys) + ',');
        settings.put(Settings.BAGGAGE_MAX_BYTES, String.valueOf(baggageMaxBytes));
        settings.put(Settings.BAGGAGE_PROTECTED_KEYS, String.join(",", protectedBaggageKeys) + ',');
        settings.put(Settings.JAEGER_ALWAYS, String.valueOf(jaegerAlways));
        settings.put(Settings.DIALECTS_ALWAYS, String.join(",", dialectsAlways) + ',');
        settings.put(Settings.B3_RESERVED, String.valueOf(b3Reserved));
        settings.put(Settings.TRIM, trim + ",");
        customDialects.values().forEach(dialect -> settings.putAll(dialect.settings));
        return settings;
    }

    private HopboundPropagatorBuilder overriding(String setting) {
        system.override(setting);
        return this;
    }

    private static List<String> checked(
            String setting, Collection<String> values, Predicate<String> isValid, String expected) {
        List<String> copy = new ArrayList<>(requireNonNull(values, setting));
        for (String value : copy) {
            if (!isValid.test(requireNonNull(value, setting))) {
                throw Settings.invalid(setting, expected, value);
            }
        }
        return copy;
    }
}
