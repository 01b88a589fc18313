package dev.hopbound.internal.dialect;

import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.CallPath;
import org.jspecify.annotations.Nullable;

/** A hierarchical id as it came: its key, its path, and whatever else its value held. */
public final class PathField {
    /** Numbers, decimals, versions and addresses have no more. */
    private static final int MAX_LEVELS_IN_DOUBT = 4;

    public final String key;
    public final @Nullable CallPath path;

    final Field field;

    /** Null where the value is the path. */
    final @Nullable SofaValue packed;

    /** Whether the value could as well be the application's, so that it counts only beside its tracer's trace id. */
    final boolean doubtful;

    private int children;

    private PathField(Field field, String key, @Nullable CallPath path, @Nullable SofaValue packed, boolean doubtful) {
        this.field = field;
        this.key = key;
        this.path = path;
        this.packed = packed;
        this.doubtful = doubtful;
    }

    /** Returns null if the field holds no hierarchical id. */
    static @Nullable PathField read(Field field, String key, String value) {
        String root = field.dialect.root;
        if (field.kind == FieldKind.PACKED_PATH) {
            SofaValue packed = SofaValue.parse(value, root);
            return packed == null
                    ? Rejected.because(field.name, "it has neither a trace id nor a path")
                    : new PathField(field, key, packed.path, packed, false);
        }
        if (field.kind != FieldKind.PATH) {
            return null;
        }
        CallPath path = CallPath.parse(value, 0, value.length(), root);
        return path == null
                ? Rejected.because(field.name, "it is not a path")
                : new PathField(field, key, path, null, isDoubtful(field.dialect, path));
    }

    /** Returns whether a value under this key is a path beside its tracer's trace id, and the application's without. */
    public static boolean needsTraceId(Field field, String value) {
        PathField read = field.kind == FieldKind.PATH ? read(field, field.name, value) : null;
        return read != null && read.doubtful;
    }

    private static boolean isDoubtful(DialectRow dialect, CallPath path) {
        if (path.anchor != null || path.hasPrefix() || path.length() > CallPath.MAX_WRITTEN_LENGTH) {
            return false;
        }
        boolean rooted = path.startsWith(dialect.root) || path.startsWith("0") || path.startsWith("1");
        if (!dialect.commonNames) {
            return !rooted && path.depth == 1;
        }
        boolean firstCall = path.startsWith("1.1") || path.startsWith("0.1");
        return !rooted || (path.depth <= MAX_LEVELS_IN_DOUBT && !firstCall);
    }

    public int hops() {
        return path == null ? 0 : path.hops();
    }

    /** Returns the value for the next hop, or null for none. Each call stands for another child. */
    public @Nullable String next(PathRule rule, Anchor anchor) {
        String child = path != null && rule == PathRule.PRESERVE ? path.child(nextChild()) : null;
        return path != null && child != null ? pack(path.withPrefix(child)) : folded(rule, anchor);
    }

    /** Returns the value with the anchor in place of its path, or with no path if the rule drops it. */
    public @Nullable String folded(PathRule rule, Anchor anchor) {
        return pack(path == null || rule == PathRule.DROP ? null : path.withPrefix(anchor.format(path.root)));
    }

    /** Returns whether the next hop will not carry this path on. */
    public boolean isReplaced(PathRule rule) {
        return path != null && !path.isBareAnchor() && (rule != PathRule.PRESERVE || path.child(1) == null);
    }

    private @Nullable String pack(@Nullable String newPath) {
        return packed == null ? newPath : packed.format(newPath);
    }

    private synchronized int nextChild() {
        children = children == Integer.MAX_VALUE ? children : children + 1;
        return children;
    }
}
