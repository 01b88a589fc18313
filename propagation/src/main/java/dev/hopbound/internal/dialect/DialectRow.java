package dev.hopbound.internal.dialect;

import dev.hopbound.internal.text.Ascii;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One tracer, on the transports where it uses the same keys: its usual root, and the part that each key plays. */
public final class DialectRow {
    /** Who else uses a row's keys. */
    enum Names {
        OWN,
        /** Applications do. Then its other keys need a path beside them, and a short path its trace id. */
        COMMON,
        /** Other software does, with values that are no paths. Without a path, all its keys are that software's. */
        SHARED,
        /** Unknown, as the user has named them. So is the grammar of its paths. */
        THE_USERS
    }

    public final String name;
    final String root;
    final Names names;
    final Map<String, FieldKind> keys = new LinkedHashMap<>();

    /** How each key is brought back to one value, where that is more than taking the newest. */
    final Map<String, Repeats> repeats = new HashMap<>();

    /** Empty if the tracer uses these keys everywhere. */
    final Set<Medium> media = EnumSet.noneOf(Medium.class);

    DialectRow(String name, String root, Names names) {
        this.name = name;
        this.root = root;
        this.names = names;
    }

    /** Starts the row of a user's dialect. */
    public static DialectRow named(String name, String root) {
        return new DialectRow(name, root, Names.THE_USERS);
    }

    /** Returns what the names of a dialect's settings start with. */
    public static String settingOf(String name) {
        return "otel.hopbound.dialect." + name;
    }

    public boolean hasKey(String key) {
        return keys.keySet().stream().anyMatch(own -> Ascii.equalsIgnoreCase(own, key));
    }

    public boolean sharesNames() {
        return names == Names.SHARED;
    }

    public boolean usesB3Names() {
        return sharesNames() && media.contains(Medium.HTTP);
    }

    /** Adds a key while the row is being made. */
    public DialectRow with(FieldKind kind, String key) {
        keys.put(key, kind);
        return this;
    }

    DialectRow with(FieldKind kind, String key, Repeats rule) {
        repeats.put(key, rule);
        return with(kind, key);
    }

    /** Adds keys that Hopbound neither reads nor writes, and only keeps from piling up. */
    DialectRow bounding(Repeats rule, String... others) {
        Arrays.asList(others).forEach(key -> with(FieldKind.OTHER, key, rule));
        return this;
    }

    DialectRow on(Medium... transports) {
        media.addAll(Arrays.asList(transports));
        return this;
    }

    boolean isReadOn(Medium medium) {
        return media.isEmpty() || media.stream().anyMatch(medium::mayBe);
    }
}
