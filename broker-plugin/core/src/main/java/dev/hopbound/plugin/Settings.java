package dev.hopbound.plugin;

import dev.hopbound.internal.carrier.TrimRules;
import dev.hopbound.internal.dialect.Dialects;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.log.Printable;
import dev.hopbound.internal.text.SettingText;
import java.io.IOException;
import java.io.StringReader;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.rocketmq.common.message.MessageConst;

/** One reading of the settings file. Immutable. */
final class Settings {
    private static final String MODE = "mode";
    private static final String TOPIC_MODES = "topic.modes";
    private static final String PATH_KEYS = "path.keys";
    private static final String THRESHOLD = "path.threshold";
    private static final String TRIM = "trim";
    private static final List<String> NAMES = Arrays.asList(MODE, TOPIC_MODES, PATH_KEYS, THRESHOLD, TRIM);

    private static final int DEFAULT_THRESHOLD = 1_024;
    /** Well over an anchor, so that nothing is folded twice. */
    private static final int MIN_THRESHOLD = 128;
    /** Half of the broker's limit, so that the other properties have room. */
    private static final int MAX_THRESHOLD = 16_384;

    private static final Pattern TOPIC = Pattern.compile("[%|\\w-]{1,255}");

    static final Settings DEFAULTS = everywhere(Mode.ENFORCE);

    final LongValues longValues;

    private final Mode mode;
    private final Map<String, Mode> topicModes;
    private final List<String> pathKeys;
    private final int threshold;
    private final TrimRules trim;

    private Settings(Mode mode, Map<String, Mode> topicModes, List<String> pathKeys, int threshold, TrimRules trim) {
        this.mode = mode;
        this.topicModes = topicModes;
        this.pathKeys = pathKeys;
        this.threshold = threshold;
        this.trim = trim;
        longValues = new LongValues(pathKeys, threshold, trim);
    }

    static Settings everywhere(Mode mode) {
        return new Settings(mode, Collections.emptyMap(), Collections.emptyList(), DEFAULT_THRESHOLD, TrimRules.NONE);
    }

    /** @throws IllegalArgumentException with a message that names the setting at fault */
    static Settings parse(String text) throws IOException {
        Properties file = new EachNameOnce();
        // Some editors put a byte order mark first.
        file.load(new StringReader(text.startsWith("\uFEFF") ? text.substring(1) : text));
        for (String name : file.stringPropertyNames()) {
            if (!NAMES.contains(name)) {
                throw new IllegalArgumentException("'" + Printable.of(name) + "' is not a setting. The nearest is "
                        + SettingText.nearest(Printable.of(name), NAMES));
            }
        }
        return new Settings(
                mode(MODE, file.getProperty(MODE, Mode.ENFORCE.toString())),
                topicModes(file.getProperty(TOPIC_MODES, "")),
                pathKeys(file.getProperty(PATH_KEYS, "")),
                threshold(file.getProperty(THRESHOLD, String.valueOf(DEFAULT_THRESHOLD))),
                TrimRules.parse(TRIM, SettingText.items(TRIM, file.getProperty(TRIM, ""))));
    }

    Mode modeOf(String topic) {
        return topicModes.getOrDefault(topic, mode);
    }

    @Override
    public String toString() {
        return MODE + "=" + mode + ", " + TOPIC_MODES + "=" + topicModes + ", " + PATH_KEYS + "=" + pathKeys + ", "
                + THRESHOLD + "=" + threshold + ", " + TRIM + "=[" + trim + "]";
    }

    private static Mode mode(String setting, String value) {
        for (Mode mode : Mode.values()) {
            if (mode.name().equalsIgnoreCase(SettingText.unquoted(value))) {
                return mode;
            }
        }
        throw invalid(setting, "off, observe or enforce", value);
    }

    private static Map<String, Mode> topicModes(String value) {
        Map<String, Mode> modes = new TreeMap<>();
        for (String pair : SettingText.items(TOPIC_MODES, value)) {
            int equals = pair.indexOf('=');
            String topic = pair.substring(0, Math.max(0, equals)).trim();
            if (!TOPIC.matcher(topic).matches()
                    || modes.put(topic, mode(TOPIC_MODES, pair.substring(equals + 1))) != null) {
                throw invalid(TOPIC_MODES, "one topic=mode for each topic", pair);
            }
        }
        return modes;
    }

    private static List<String> pathKeys(String value) {
        List<String> keys = SettingText.items(PATH_KEYS, value);
        for (String key : keys) {
            if (!canBePathKey(key)) {
                throw invalid(PATH_KEYS, "header names that mean nothing else to RocketMQ or to a tracer", key);
            }
        }
        return keys;
    }

    private static boolean canBePathKey(String key) {
        try {
            new FieldTable(Dialects.BUILT_IN, Collections.singleton(key));
        } catch (IllegalArgumentException e) {
            return false;
        }
        // A message's keys or tags can look like a path, and folding them would change where it is found.
        return MessageConst.STRING_HASH_SET.stream().noneMatch(key::equalsIgnoreCase);
    }

    private static int threshold(String value) {
        String digits = SettingText.unquoted(value);
        int threshold = digits.matches("\\d{1,5}") ? Integer.parseInt(digits) : -1;
        if (threshold < MIN_THRESHOLD || threshold > MAX_THRESHOLD) {
            throw invalid(THRESHOLD, "a number from " + MIN_THRESHOLD + " to " + MAX_THRESHOLD, value);
        }
        return threshold;
    }

    private static IllegalArgumentException invalid(String setting, String expected, String value) {
        return new IllegalArgumentException(setting + " takes " + expected + ", not '" + Printable.of(value) + "'");
    }

    /** Plain properties would let a second line silently replace the first. */
    private static final class EachNameOnce extends Properties {
        private static final long serialVersionUID = 1;

        @Override
        public synchronized Object put(Object name, Object value) {
            if (containsKey(name)) {
                throw new IllegalArgumentException(Printable.of(name.toString())
                        + " is set twice. Keep one line, with commas between the items of a list");
            }
            return super.put(name, value);
        }
    }
}
