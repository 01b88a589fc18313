package dev.hopbound;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.Settings;
import dev.hopbound.internal.dialect.DialectRow;
import dev.hopbound.internal.dialect.FieldKind;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.path.CallPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a hierarchical tracer that Hopbound does not know already. Give it to {@link
 * HopboundPropagatorBuilder#addDialect}. Keys are read in any letter case, and written as they came. Immutable.
 *
 * <pre>{@code
 * Dialect.builder("acme").pathKey("x-acme-span").traceIdKey("x-acme-trace").build()
 * }</pre>
 */
public final class Dialect {
    private static final String PATH_KEY = ".path.key";
    private static final String ROOT = ".root";
    private static final String TRACE_ID_KEY = ".trace.id.key";
    private static final String SAMPLED_KEY = ".sampled.key";
    private static final String BAGGAGE_KEYS = ".baggage.keys";
    private static final String NEVER_SHED_KEYS = ".never.shed.keys";

    final DialectRow row;

    /** The settings that describe the same dialect. */
    final Map<String, String> settings = new LinkedHashMap<>();

    private final String pathKey;
    private final @Nullable String traceIdKey;
    private final String root;
    private final @Nullable String sampledKey;
    private final List<String> baggageKeys;
    private final List<String> neverShedKeys;

    private Dialect(Builder builder, String pathKey) {
        this.pathKey = pathKey;
        root = builder.root;
        traceIdKey = builder.traceIdKey;
        sampledKey = builder.sampledKey;
        baggageKeys = Collections.unmodifiableList(new ArrayList<>(builder.baggageKeys));
        neverShedKeys = Collections.unmodifiableList(new ArrayList<>(builder.neverShedKeys));
        row = DialectRow.named(builder.name, builder.root);
        settings.put(builder.setting(ROOT), builder.root);
        add(builder.setting(PATH_KEY), FieldKind.PATH, Collections.singletonList(pathKey));
        add(builder.setting(TRACE_ID_KEY), FieldKind.LEGACY_TRACE_ID, listOf(traceIdKey));
        add(builder.setting(SAMPLED_KEY), FieldKind.LEGACY_SAMPLED, listOf(builder.sampledKey));
        add(builder.setting(BAGGAGE_KEYS), FieldKind.LEGACY_BAGGAGE, builder.baggageKeys);
        add(builder.setting(NEVER_SHED_KEYS), FieldKind.MARK, neverShedKeys);
    }

    /**
     * Returns a builder. A bad value throws {@link IllegalArgumentException} and names its setting.
     *
     * @param name lower-case letters and digits, starting with a letter; it becomes part of the settings' names
     */
    public static Builder builder(String name) {
        return new Builder(name);
    }

    static Dialect read(String name, Settings source) {
        Builder builder = builder(name);
        source.readText(builder.setting(PATH_KEY), builder::pathKey);
        source.readText(builder.setting(ROOT), builder::root);
        source.readText(builder.setting(TRACE_ID_KEY), builder::traceIdKey);
        source.readText(builder.setting(SAMPLED_KEY), builder::sampledKey);
        source.readList(builder.setting(BAGGAGE_KEYS), keys -> keys.forEach(builder::baggageKey));
        source.readList(builder.setting(NEVER_SHED_KEYS), keys -> keys.forEach(builder::neverShedKey));
        return builder.build();
    }

    /** Returns its name. */
    public String getName() {
        return row.name;
    }

    /** Returns the number that the tracer starts its paths with. */
    public String getRoot() {
        return root;
    }

    /** Returns the key of the path. */
    public String getPathKey() {
        return pathKey;
    }

    /** Returns the key of the tracer's trace id, or null if it has none. */
    public @Nullable String getTraceIdKey() {
        return traceIdKey;
    }

    /** Returns the key of the sampling decision, or null if it has none. */
    public @Nullable String getSampledKey() {
        return sampledKey;
    }

    /** Returns the keys that are passed on as long as there is room. */
    public List<String> getBaggageKeys() {
        return baggageKeys;
    }

    /** Returns the keys that are never shed. */
    public List<String> getNeverShedKeys() {
        return neverShedKeys;
    }

    @Override
    public String toString() {
        return "Dialect" + settings;
    }

    private void add(String setting, FieldKind kind, List<String> keys) {
        for (String key : keys) {
            if (!FieldTable.isKey(key) || row.hasKey(key)) {
                throw Settings.invalid(setting, "header names of at most 64 characters, each with one meaning", key);
            }
            row.with(kind, key);
        }
        settings.put(setting, String.join(",", keys));
    }

    private static List<String> listOf(@Nullable String key) {
        return key == null ? Collections.emptyList() : Collections.singletonList(key);
    }

    /** Builds a {@link Dialect}. Only the path's key is needed. */
    public static final class Builder {
        private final String name;
        private final List<String> baggageKeys = new ArrayList<>();
        private final List<String> neverShedKeys = new ArrayList<>();
        private @Nullable String pathKey;
        private String root = "0";
        private @Nullable String traceIdKey;
        private @Nullable String sampledKey;

        private Builder(String name) {
            if (!requireNonNull(name, "name").matches("[a-z][a-z0-9]{0,31}")) {
                throw Settings.invalid(Settings.CUSTOM_DIALECTS, "names in lower-case letters and digits", name);
            }
            this.name = name;
        }

        /** Sets the key whose value is a path, such as {@code 0.1.3}, {@code 0-1-3} or .NET's {@code |root.1.3.}. */
        public Builder pathKey(String key) {
            pathKey = requireNonNull(key, setting(PATH_KEY));
            return this;
        }

        /** Sets the number that the tracer starts its paths with, by default {@code 0}. */
        public Builder root(String root) {
            if (!CallPath.isRoot(requireNonNull(root, setting(ROOT)))) {
                throw Settings.invalid(setting(ROOT), "a number of up to nine digits with no leading zero", root);
            }
            this.root = root;
            return this;
        }

        /** Sets the key of the tracer's trace id, which is passed on as it came, up to 128 bytes. */
        public Builder traceIdKey(String key) {
            traceIdKey = requireNonNull(key, setting(TRACE_ID_KEY));
            return this;
        }

        /** Sets the key of the sampling decision: {@code 1} or {@code true}, and {@code 0} or {@code false}. */
        public Builder sampledKey(String key) {
            sampledKey = requireNonNull(key, setting(SAMPLED_KEY));
            return this;
        }

        /** Adds a key that is passed on as it came, up to 8,192 bytes, as long as there is room. */
        public Builder baggageKey(String key) {
            baggageKeys.add(requireNonNull(key, setting(BAGGAGE_KEYS)));
            return this;
        }

        /** Adds a key of up to 16 bytes that is passed on even with no room, such as the mark of load-test traffic. */
        public Builder neverShedKey(String key) {
            neverShedKeys.add(requireNonNull(key, setting(NEVER_SHED_KEYS)));
            return this;
        }

        /** Returns the dialect. */
        public Dialect build() {
            if (pathKey == null) {
                throw new IllegalArgumentException(setting(PATH_KEY) + " must name the key of the dialect's path");
            }
            return new Dialect(this, pathKey);
        }

        private String setting(String suffix) {
            return DialectRow.settingOf(name) + suffix;
        }
    }
}
