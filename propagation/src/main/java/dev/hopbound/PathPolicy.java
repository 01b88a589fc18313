package dev.hopbound;

/** What becomes of a hierarchical id such as {@code rpcId=1.1.3}. */
public enum PathPolicy {
    /** Writes a fixed-width anchor in its place, which legacy services can parse and append to. The default. */
    REPLACE,

    /** Writes no hierarchical id. The legacy trace id and baggage still travel. */
    DROP,

    /**
     * Keeps extending the real path, and folds it into an anchor before it passes 48 characters. This keeps the size
     * ceiling, but a resent message can be larger than the time before.
     */
    PRESERVE
}
