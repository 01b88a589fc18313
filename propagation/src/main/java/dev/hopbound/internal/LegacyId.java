package dev.hopbound.internal;

import dev.hopbound.PathPolicy;
import org.jspecify.annotations.Nullable;

/** A hierarchical id as it came: its key, its path, and whatever else its value held. */
final class LegacyId {
    /** Puts a path, or none, back into the rest of the value. */
    interface Packing {
        @Nullable
        String pack(@Nullable String path);
    }

    final Field field;
    final String key;
    final @Nullable Path path;
    final @Nullable String traceId;
    final Sampling sampling;

    private final Packing packing;
    private int children;

    LegacyId(Field field, String key, Path path) {
        this(field, key, path, null, Sampling.UNDECIDED, text -> text);
    }

    LegacyId(
            Field field,
            String key,
            @Nullable Path path,
            @Nullable String traceId,
            Sampling sampling,
            Packing packing) {
        this.field = field;
        this.key = key;
        this.path = path;
        this.traceId = traceId;
        this.sampling = sampling;
        this.packing = packing;
    }

    int hops() {
        return path == null ? 0 : path.hops();
    }

    /** Returns the value for the next hop, or null for none. */
    @Nullable
    String next(PathPolicy policy, Anchor anchor) {
        if (path != null && policy == PathPolicy.PRESERVE) {
            String child = path.child(nextChild());
            if (child != null) {
                return packing.pack(path.withPrefix(child));
            }
        }
        return folded(policy, anchor);
    }

    /** Returns the value with the anchor in place of its path, or with no path if the policy drops it. */
    @Nullable
    String folded(PathPolicy policy, Anchor anchor) {
        return packing.pack(
                path == null || policy == PathPolicy.DROP ? null : path.withPrefix(anchor.format(path.root)));
    }

    /** Returns whether the next hop will not carry this path on. */
    boolean isReplaced(PathPolicy policy) {
        return path != null && !path.isBareAnchor() && (policy != PathPolicy.PRESERVE || path.child(1) == null);
    }

    private synchronized int nextChild() {
        children = children == Integer.MAX_VALUE ? children : children + 1;
        return children;
    }
}
