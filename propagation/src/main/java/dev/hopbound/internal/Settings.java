package dev.hopbound.internal;

import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.SettingText;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The names of the propagator's settings, and the reading of any setting's text. */
public final class Settings {
    public static final String DEPTH_CAP = "otel.hopbound.depth.cap";
    public static final String PATH_POLICY = "otel.hopbound.path.policy";
    public static final String TRIM = "otel.hopbound.trim";
    public static final String B3_RESERVED = "otel.hopbound.b3.reserved";
    public static final String DIALECTS_ALWAYS = "otel.hopbound.dialects.always";
    public static final String PATH_KEYS = "otel.hopbound.path.keys";
    public static final String DIALECTS = "otel.hopbound.dialects";
    public static final String CUSTOM_DIALECTS = "otel.hopbound.custom.dialects";
    public static final String BAGGAGE_MAX_BYTES = "otel.hopbound.baggage.max.bytes";
    public static final String BAGGAGE_PROTECTED_KEYS = "otel.hopbound.baggage.protected.keys";
    public static final String JAEGER_ALWAYS = "otel.hopbound.jaeger.always";

    private final Function<String, @Nullable String> source;
    private final BiConsumer<String, IllegalArgumentException> onBadValue;

    /** Returns a reader that throws on a bad value. */
    public Settings(Function<String, @Nullable String> source) {
        this(source, (name, problem) -> {
            throw problem;
        });
    }

    Settings(Function<String, @Nullable String> source, BiConsumer<String, IllegalArgumentException> onBadValue) {
        this.source = source;
        this.onBadValue = onBadValue;
    }

    /** Looks a setting up as OpenTelemetry does: a system property, else an environment variable. */
    public static @Nullable String fromSystem(String name) {
        String property = System.getProperty(name);
        return property != null
                ? property
                : System.getenv(name.toUpperCase(Locale.ROOT).replace('.', '_'));
    }

    public static IllegalArgumentException invalid(String name, String expected, @Nullable Object actual) {
        return new IllegalArgumentException(name + " takes " + expected + ", not '" + actual + "'");
    }

    public static int inRange(String name, int value, int min, int max) {
        if (value < min || value > max) {
            throw invalid(name, "a whole number from " + min + " to " + max, value);
        }
        return value;
    }

    public static <E extends Enum<E>> E parseEnum(String name, Class<E> type, String text) {
        for (E constant : type.getEnumConstants()) {
            if (Ascii.equalsIgnoreCase(constant.name(), text.replace('-', '_'))) {
                return constant;
            }
        }
        String constants = Arrays.toString(type.getEnumConstants());
        throw invalid(name, "one of " + constants.toLowerCase(Locale.ROOT).replace('_', '-'), text);
    }

    public static int parseInt(String name, String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw invalid(name, "a whole number", text);
        }
    }

    public void readInt(String name, Consumer<Integer> setter) {
        readText(name, text -> setter.accept(parseInt(name, text)));
    }

    public void readBoolean(String name, Consumer<Boolean> setter) {
        readText(name, text -> {
            if (!Ascii.equalsIgnoreCase(text, "true") && !Ascii.equalsIgnoreCase(text, "false")) {
                throw invalid(name, "true or false", text);
            }
            setter.accept(Boolean.parseBoolean(text));
        });
    }

    public <E extends Enum<E>> void readEnum(String name, Class<E> type, Consumer<E> setter) {
        readText(name, text -> setter.accept(parseEnum(name, type, text)));
    }

    public void readList(String name, Consumer<List<String>> setter) {
        readText(name, text -> setter.accept(SettingText.items(name, text)));
    }

    public void readText(String name, Consumer<String> setter) {
        String typed = source.apply(name);
        String text = typed == null ? "" : SettingText.unquoted(typed);
        if (!text.isEmpty()) {
            try {
                setter.accept(text);
            } catch (IllegalArgumentException e) {
                onBadValue.accept(name, e);
            }
        }
    }
}
