package dev.hopbound.internal;

import org.jspecify.annotations.Nullable;

/** A key that Hopbound knows, in any letter case. */
final class Field {
    final String name;
    final FieldKind kind;
    final @Nullable Dialect dialect;
    /** Its place among the known keys, which breaks ties whatever the order of a carrier. */
    final int rank;

    Field(String name, FieldKind kind, @Nullable Dialect dialect, int rank) {
        this.name = name;
        this.kind = kind;
        this.dialect = dialect;
        this.rank = rank;
    }

    /** Returns whether {@code key} is preferred to another spelling: the usual one, else the first in ASCII order. */
    boolean prefers(String key, @Nullable String other) {
        return other == null || key.equals(name) || (!other.equals(name) && key.compareTo(other) < 0);
    }
}
