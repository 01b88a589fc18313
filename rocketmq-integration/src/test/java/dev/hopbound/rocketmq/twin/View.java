package dev.hopbound.rocketmq.twin;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a program sees at one moment. Its twin must see the same. */
final class View {
    final int line;
    final String moment;
    final Map<String, String> facts = new TreeMap<>();
    final Map<String, String> properties = new TreeMap<>();
    /** The tracing fields. Where the untraced twin has a key, only its word counts. */
    final Set<String> tracing = new HashSet<>();
    /** The keys that may differ for another reason, of which either twin may know. */
    final Set<String> excused = new HashSet<>();

    View(int line, String moment) {
        this.line = line;
        this.moment = moment;
    }

    View fact(String name, Object value) {
        facts.put(name, String.valueOf(value));
        return this;
    }

    /** Returns the first difference of each kind, by that kind. */
    static Map<String, String> differences(List<View> untraced, List<View> traced) {
        Map<String, String> found = new LinkedHashMap<>();
        for (int i = 0; i < Math.min(untraced.size(), traced.size()); i++) {
            View expected = untraced.get(i);
            View actual = traced.get(i);
            if (expected.line != actual.line || !expected.moment.equals(actual.moment)) {
                found.put("the course of the program", actual + " comes where the untraced twin has " + expected);
                break;
            }
            for (String fact : union(expected.facts, actual.facts)) {
                expected.compare(fact, fact, expected.facts.get(fact), actual.facts.get(fact), found);
            }
            for (String key : union(expected.properties, actual.properties)) {
                String value = expected.properties.get(key);
                if (!(value != null ? expected : actual).tracing.contains(key)
                        && !expected.excused.contains(key)
                        && !actual.excused.contains(key)) {
                    String kind = Origins.isTracingName(key) ? "a tracing name" : "a property";
                    expected.compare(kind, key, value, actual.properties.get(key), found);
                }
            }
        }
        return found;
    }

    static String abbreviated(String value) {
        return value == null || value.length() < 160 ? value : value.substring(0, 40) + "... (" + value.length() + ")";
    }

    @Override
    public String toString() {
        return "line " + line + ", " + moment;
    }

    private void compare(String kind, String what, String untraced, String traced, Map<String, String> found) {
        if (!Objects.equals(untraced, traced)) {
            found.putIfAbsent(
                    moment + ": " + kind,
                    this + ": " + what + " is " + abbreviated(traced) + ", and untraced " + abbreviated(untraced));
        }
    }

    private static Set<String> union(Map<String, ?> one, Map<String, ?> other) {
        Set<String> keys = new TreeSet<>(one.keySet());
        keys.addAll(other.keySet());
        return keys;
    }
}
