package dev.hopbound.sdk.internal;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.internal.text.SettingText;
import io.opentelemetry.api.incubator.config.DeclarativeConfigException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the propagator's entry in a configuration file into settings. {@code depth_cap} is
 * {@code otel.hopbound.depth.cap}, and {@code custom_dialects.acme.path_key} is
 * {@code otel.hopbound.dialect.acme.path.key}.
 */
final class DeclarativeSettings {
    private static final Pattern SETTING = Pattern.compile("otel\\.hopbound\\.(?:dialect\\.(\\w+)\\.)?([a-z.]+)");
    private static final String CUSTOM_DIALECTS = "custom_dialects";

    private DeclarativeSettings() {}

    /** Returns each value as a setting's text, under the dotted path of its key. */
    static Map<String, String> flatten(@Nullable Object entry) {
        Map<String, String> texts = new LinkedHashMap<>();
        mapping("The hopbound propagator", entry).forEach((key, value) -> {
            if (!CUSTOM_DIALECTS.equals(key)) {
                put(texts, String.valueOf(key), value);
                return;
            }
            Map<?, ?> dialects = mapping(CUSTOM_DIALECTS, value);
            put(texts, CUSTOM_DIALECTS, dialects.keySet());
            dialects.forEach((name, fields) -> {
                String dialect = CUSTOM_DIALECTS + "." + name;
                mapping(dialect, fields).forEach((field, text) -> put(texts, dialect + "." + field, text));
            });
        });
        return texts;
    }

    /** Builds the propagator from what {@link #flatten} returned. A key that the builder never asks for is a mistake. */
    static HopboundPropagator build(Map<String, ?> texts) {
        Set<String> known = new LinkedHashSet<>();
        HopboundPropagator propagator;
        try {
            propagator = HopboundPropagator.builder()
                    .applySettings(setting -> {
                        String key = keyOf(setting);
                        known.add(key);
                        return Objects.toString(texts.get(key), null);
                    })
                    .build();
        } catch (IllegalArgumentException e) {
            throw new DeclarativeConfigException(inTheFilesWords(String.valueOf(e.getMessage())), e);
        }
        StringJoiner unknown = new StringJoiner(", ");
        for (String key : texts.keySet()) {
            if (!known.contains(key)) {
                unknown.add(key + " (the nearest is " + SettingText.nearest(key, known) + ")");
            }
        }
        if (unknown.length() > 0) {
            throw new DeclarativeConfigException("The hopbound propagator has no setting " + unknown);
        }
        return propagator;
    }

    private static String keyOf(String setting) {
        Matcher name = SETTING.matcher(setting);
        if (!name.matches()) {
            return setting;
        }
        String dialect = name.group(1) == null ? "" : CUSTOM_DIALECTS + "." + name.group(1) + ".";
        return dialect + name.group(2).replace('.', '_');
    }

    /** The builder's messages start with the name of a setting. */
    private static String inTheFilesWords(String message) {
        Matcher name = SETTING.matcher(message);
        return name.lookingAt() ? keyOf(name.group()) + message.substring(name.end()) : message;
    }

    private static Map<?, ?> mapping(String what, @Nullable Object value) {
        if (value != null && !(value instanceof Map)) {
            throw new DeclarativeConfigException(what + " takes a mapping, not '" + value + "'");
        }
        return value == null ? new LinkedHashMap<>() : (Map<?, ?>) value;
    }

    private static void put(Map<String, String> texts, String key, @Nullable Object value) {
        if (value instanceof Collection) {
            // A blank text means "not set", so an empty list is a lone comma.
            StringJoiner items = new StringJoiner(",").setEmptyValue(",");
            ((Collection<?>) value).forEach(item -> items.add(scalar(key, item)));
            texts.put(key, items.toString());
        } else {
            texts.put(key, scalar(key, value));
        }
    }

    private static String scalar(String key, @Nullable Object value) {
        if (value instanceof Map || value instanceof Collection) {
            throw new DeclarativeConfigException(key + " takes a value or a list of values, not '" + value + "'");
        }
        return value == null ? "" : value.toString();
    }
}
