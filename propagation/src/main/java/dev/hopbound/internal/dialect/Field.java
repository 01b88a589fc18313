package dev.hopbound.internal.dialect;

import org.jspecify.annotations.Nullable;

/** A key that Hopbound knows, in any letter case, or all the keys with one prefix. */
public final class Field {
    public final String name;
    public final boolean isPrefix;
    public final FieldKind kind;
    public final DialectRow dialect;
    public final Repeats repeats;

    /** Whether a value is some tracer's even if it is not one that Hopbound reads. */
    public final boolean isAlwaysTracing;

    /** Its place among the known keys, which breaks ties whatever the order of a carrier. */
    final int rank;

    /** A bit that no other field has, or none: there are only 64, and a prefix is many keys. */
    public final long bit;

    Field(String key, FieldKind kind, DialectRow dialect, int rank) {
        this.isPrefix = dialect.names != DialectRow.Names.THE_USERS && key.endsWith("*");
        this.name = isPrefix ? key.substring(0, key.length() - 1) : key;
        this.kind = kind;
        this.dialect = dialect;
        this.repeats = dialect.repeats.getOrDefault(key, Repeats.NEWEST);
        this.isAlwaysTracing = kind == FieldKind.OTHER || (dialect.sharesNames() && dialect.repeats.containsKey(key));
        this.rank = rank;
        this.bit = !isPrefix && rank < Long.SIZE ? 1L << rank : 0;
    }

    /** Returns whether {@code key} is preferred to another spelling: the usual one, else the first in ASCII order. */
    public boolean prefers(String key, @Nullable String other) {
        return other == null || key.equals(name) || (!other.equals(name) && key.compareTo(other) <= 0);
    }
}
