package dev.hopbound.internal;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One hierarchical tracer's keys, and how its path sits in a value. Here the value is the path. */
class Dialect {
    final String name;
    final List<String> pathKeys;
    private final String root;

    Dialect(String name, String root, String... pathKeys) {
        this.name = name;
        this.root = root;
        this.pathKeys = Arrays.asList(pathKeys);
    }

    /** Returns the keys that travel beside the path and are passed on as they came. */
    Map<String, FieldKind> carriedKeys() {
        return Collections.emptyMap();
    }

    /** Returns whether its carried keys are too common to mean anything without a path. */
    boolean needsPath() {
        return false;
    }

    /** Returns null if the value is not this tracer's. */
    @Nullable
    LegacyId read(Field field, String key, String value) {
        Path path = readPath(value, 0, value.length());
        return path == null ? null : new LegacyId(field, key, path);
    }

    final @Nullable Path readPath(String text, int start, int end) {
        return Path.parse(text, start, end, root);
    }
}
