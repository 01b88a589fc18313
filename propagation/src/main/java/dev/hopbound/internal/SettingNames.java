package dev.hopbound.internal;

import dev.hopbound.internal.log.Guard;
import dev.hopbound.internal.log.Printable;
import dev.hopbound.internal.text.SettingText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Warns of misspelt settings. It knows those of every module, since one service may run only some of them. */
public final class SettingNames {
    private static final String PREFIX = "otel.hopbound.";
    private static final List<String> FIXED = Arrays.asList(
            Settings.DEPTH_CAP,
            Settings.PATH_POLICY,
            Settings.PATH_KEYS,
            Settings.DIALECTS,
            Settings.DIALECTS_ALWAYS,
            Settings.B3_RESERVED,
            Settings.TRIM,
            Settings.CUSTOM_DIALECTS,
            Settings.BAGGAGE_MAX_BYTES,
            Settings.BAGGAGE_PROTECTED_KEYS,
            Settings.JAEGER_ALWAYS,
            PREFIX + "rocketmq.mode",
            PREFIX + "rocketmq.topic.modes",
            PREFIX + "rocketmq.strict",
            PREFIX + "rocketmq.bound.only",
            PREFIX + "rocketmq.mdc.enabled",
            PREFIX + "rocketmq.runaway.hops",
            PREFIX + "rocketmq.runaway.topic.hops",
            PREFIX + "rocketmq.runaway.action",
            PREFIX + "kafka.max.serialized.bytes",
            PREFIX + "micrometer.enabled");
    private static final List<String> OF_A_DIALECT =
            Arrays.asList("path.key", "root", "trace.id.key", "sampled.key", "baggage.keys", "never.shed.keys");
    private static final Pattern DIALECT_NAME = Pattern.compile("otel\\.hopbound\\.[^.]*\\.([a-z][a-z0-9]*)\\.");
    /** Spring takes a list item by item, as {@code keys[0]} or {@code KEYS_0_}. */
    private static final Pattern INDEX = Pattern.compile("(?:\\[\\d+]|\\.\\d+\\.?)\\z");

    private static final Set<String> warned = ConcurrentHashMap.newKeySet();

    private SettingNames() {}

    /** Warns, once for each name, if this starts with {@code otel.hopbound.} and is no setting. */
    public static void check(String name) {
        if (isMisspelt(name)) {
            warn(name, nearestTo(name));
        }
    }

    /** Like {@link #check}, for an environment variable. */
    static void checkVariable(String variable) {
        String name = variable.toLowerCase(Locale.ROOT).replace('_', '.');
        if (isMisspelt(name)) {
            warn(variable, nearestTo(name).toUpperCase(Locale.ROOT).replace('.', '_'));
        }
    }

    public static boolean isMisspelt(String name) {
        return name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
                && !candidatesFor(name).contains(INDEX.matcher(name).replaceFirst(""));
    }

    private static String nearestTo(String name) {
        return SettingText.nearest(name, candidatesFor(name));
    }

    private static List<String> candidatesFor(String name) {
        List<String> candidates = new ArrayList<>(FIXED);
        Matcher dialect = DIALECT_NAME.matcher(name.toLowerCase(Locale.ROOT));
        if (dialect.lookingAt()) {
            OF_A_DIALECT.forEach(ending -> candidates.add(PREFIX + "dialect." + dialect.group(1) + "." + ending));
        }
        return candidates;
    }

    private static void warn(String typed, String nearest) {
        if (warned.add(typed)) {
            new Guard(Codec.logger, System::nanoTime)
                    .log(Level.WARNING, Printable.of(typed) + " is not a setting. The nearest is " + nearest, null);
        }
    }
}
