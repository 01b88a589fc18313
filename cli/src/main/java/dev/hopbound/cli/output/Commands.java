package dev.hopbound.cli.output;

import dev.hopbound.internal.text.SettingText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes command lines that can be pasted into a POSIX shell, for the cluster and settings of this run. */
public final class Commands {
    private static final String PATH_KEYS = "otel.hopbound.path.keys";
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w%+=:,./@-]++");

    private final List<String> connection;
    private final SortedMap<String, String> settings = new TreeMap<>();

    /** Takes the options that reach the cluster, and the environment in which the library found its settings. */
    public Commands(List<String> connection, Map<String, String> environment) {
        this.connection = connection;
        String pathKeys = environment.get("OTEL_HOPBOUND_PATH_KEYS");
        if (pathKeys != null) {
            settings.put(PATH_KEYS, pathKeys);
        }
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("otel.hopbound."))
                .forEach(name -> settings.put(name, System.getProperty(name, "")));
    }

    /** Has later commands fold the paths under these keys too. */
    public void declarePathKeys(Collection<String> keys) {
        for (String key : keys) {
            Set<String> all = new LinkedHashSet<>(SettingText.items(PATH_KEYS, settings.getOrDefault(PATH_KEYS, "")));
            all.add(key);
            settings.put(PATH_KEYS, String.join(",", all));
        }
    }

    /** Takes each option as its name and its value, and leaves out those whose value is null. */
    public String of(String command, @Nullable String... options) {
        List<String> words = new ArrayList<>();
        words.add("java");
        settings.forEach((name, value) -> words.add("-D" + name + "=" + value));
        String classPath = System.getProperty("java.class.path", "");
        Collections.addAll(
                words, "-jar", classPath.matches("[^:;]*hopbound[^:;/]*\\.jar") ? classPath : "hopbound.jar", command);
        words.addAll(connection);
        for (int i = 0; i < options.length; i += 2) {
            if (options[i + 1] != null) {
                Collections.addAll(words, options[i], options[i + 1]);
            }
        }
        return words.stream().map(Commands::quoted).collect(Collectors.joining(" "));
    }

    public static String quoted(String word) {
        return NEEDS_NO_QUOTES.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
