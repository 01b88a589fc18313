package dev.hopbound.internal.dialect;

import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.path.RequestId;
import org.jspecify.annotations.Nullable;

/** A hierarchical id as it came: its key, its path, and whatever else its value held. */
public final class PathField {
    /** Numbers, decimals, versions and addresses have no more. */
    private static final int MAX_LEVELS_IN_DOUBT = 4;

    public final String key;
    public final @Nullable CallPath path;

    public final Field field;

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
        if (!field.kind.isPath()) {
            return null;
        }
        CallPath path = field.kind == FieldKind.REQUEST_ID
                ? RequestId.parse(value)
                : field.dialect.names == DialectRow.Names.THE_USERS
                        ? CallPath.parseAnySpelling(value, root)
                        : CallPath.parse(value, 0, value.length(), root);
        // Some B3 tracers leave out an id's leading zeros, but none has an id of zero.
        boolean mayBeB3 = path != null && field.dialect.sharesNames() && path.isDotted() && path.depth == 1;
        return path == null || (mayBeB3 && !value.equals(root))
                ? Rejected.because(field.name, "it is not a path")
                : new PathField(field, key, path, null, isDoubtful(field.dialect, path));
    }

    /** Returns whether a value under this key is a path beside its tracer's trace id, and the application's without. */
    public static boolean needsTraceId(Field field, String value) {
        PathField read = field.kind == FieldKind.PATH ? read(field, field.name, value) : null;
        return read != null && read.doubtful;
    }

    private static boolean isDoubtful(DialectRow dialect, CallPath path) {
        if (path.anchor != null || path.hasPrefix() || path.isLong() || path.isRequestId()) {
            return false;
        }
        boolean rooted = path.startsWith(dialect.root) || path.startsWith("0") || path.startsWith("1");
        if (dialect.names != DialectRow.Names.COMMON) {
            return !rooted && (path.depth == 1 || !path.isDotted());
        }
        boolean firstCall = path.startsWith("1.1") || path.startsWith("0.1");
        return !rooted || (path.depth <= MAX_LEVELS_IN_DOUBT && !firstCall);
    }

    public int hops() {
        return path == null ? 0 : path.hops();
    }

    /** Returns whether it has come further than another, or as far and its key has precedence. */
    boolean isAheadOf(PathField other) {
        return hops() > other.hops() || (hops() == other.hops() && field.rank < other.field.rank);
    }

    /** Returns the value for the next hop, or null for none. Each call stands for another child. */
    public @Nullable String next(PathRule rule, Anchor anchor) {
        String child = path != null && rule == PathRule.PRESERVE ? path.child(nextChild()) : null;
        return path != null && child != null ? pack(path.withPrefix(child)) : folded(rule, anchor);
    }

    /** Returns the value with the anchor in place of its path, or with no path if the rule drops it. */
    public @Nullable String folded(PathRule rule, Anchor anchor) {
        if (path != null && rule == PathRule.DROP && path.isRequestId()) {
            return path.spell(path.root);
        }
        return pack(path == null || rule == PathRule.DROP ? null : path.withPrefix(anchor.format(path.root)));
    }

    /** Returns whether the next hop will not carry this path on. */
    public boolean isReplaced(PathRule rule) {
        if (path == null || path.isBareAnchor()) {
            return false;
        }
        return rule == PathRule.DROP
                ? !path.isRequestId() || path.depth > 1
                : rule == PathRule.REPLACE || path.child(1) == null;
    }

    /** Returns the trace id that its value holds, if any. */
    @Nullable
    String traceId() {
        return packed != null ? packed.traceId : path != null && path.isRequestId() ? path.root : null;
    }

    private @Nullable String pack(@Nullable String newPath) {
        return packed == null ? newPath : packed.format(newPath);
    }

    private synchronized int nextChild() {
        children = children == Integer.MAX_VALUE ? children : children + 1;
        return children;
    }
}
