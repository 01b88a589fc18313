package dev.hopbound.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the hierarchical tracers put on a carrier: at most one value for each known key. */
final class Legacy {
    static final Legacy NONE = new Legacy(new LegacyId[0], new Carried[0]);

    // Arrays, since most often each has one element. They change only while a set is being made.
    LegacyId[] ids;
    Carried[] carried;

    private Legacy(LegacyId[] ids, Carried[] carried) {
        this.ids = ids;
        this.carried = carried;
    }

    /** Takes in one field while a carrier is read, and returns the set that holds it. */
    Legacy read(Field field, String key, @Nullable String value) {
        Legacy legacy = this == NONE ? new Legacy(ids, carried) : this;
        if (value != null && field.dialect != null && field.kind == FieldKind.PATH) {
            legacy.add(field.dialect.read(field, key, value));
        } else if (value != null && Text.isSafe(value, field.kind.maxBytes)) {
            legacy.add(new Carried(field, key, value));
        }
        return legacy;
    }

    /** Once a carrier is read, forgets the keys that mean nothing without their path. */
    void forgetOrphans() {
        for (Carried entry : carried) {
            if (lacksPath(entry)) {
                carried = Arrays.stream(carried).filter(other -> other != entry).toArray(Carried[]::new);
            }
        }
    }

    boolean isEmpty() {
        return ids.length == 0 && carried.length == 0;
    }

    /** Returns both sets. Of two ids under one key, the one that has come further stays. */
    Legacy with(Legacy other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Legacy both = new Legacy(ids.clone(), carried.clone());
        Arrays.asList(other.ids).forEach(both::add);
        Arrays.asList(other.carried).forEach(both::add);
        return both;
    }

    /** Returns the id whose path has come furthest. */
    @Nullable
    LegacyId deepest() {
        LegacyId deepest = null;
        for (LegacyId id : ids) {
            if (id.path != null
                    && (deepest == null
                            || id.hops() > deepest.hops()
                            || (id.hops() == deepest.hops() && id.field.rank < deepest.field.rank))) {
                deepest = id;
            }
        }
        return deepest;
    }

    /** Returns the trace id of the first dialect that has one. */
    @Nullable
    String traceId() {
        String traceId = null;
        int rank = Integer.MAX_VALUE;
        for (LegacyId id : ids) {
            if (id.traceId != null && id.field.rank < rank) {
                traceId = id.traceId;
                rank = id.field.rank;
            }
        }
        for (Carried entry : carried) {
            if (entry.field.kind == FieldKind.LEGACY_TRACE_ID && entry.field.rank < rank) {
                traceId = entry.value;
                rank = entry.field.rank;
            }
        }
        return traceId;
    }

    /** Returns sampled if any tracer says so, else unsampled if any says so. */
    Sampling sampling() {
        List<Sampling> stated = new ArrayList<>();
        for (LegacyId id : ids) {
            stated.add(id.sampling);
        }
        for (Carried entry : carried) {
            if (entry.field.kind == FieldKind.LEGACY_SAMPLED) {
                stated.add(Sampling.parse(entry.value));
            }
        }
        if (stated.contains(Sampling.SAMPLED)) {
            return Sampling.SAMPLED;
        }
        return stated.contains(Sampling.UNSAMPLED) ? Sampling.UNSAMPLED : Sampling.UNDECIDED;
    }

    private void add(@Nullable LegacyId id) {
        if (id == null) {
            return;
        }
        for (int i = 0; i < ids.length; i++) {
            LegacyId other = ids[i];
            if (other.field.name.equals(id.field.name)) {
                if (id.hops() > other.hops()
                        || (id.hops() == other.hops()
                                && !id.key.equals(other.key)
                                && id.field.prefers(id.key, other.key))) {
                    ids[i] = id;
                }
                return;
            }
        }
        ids = Arrays.copyOf(ids, ids.length + 1);
        ids[ids.length - 1] = id;
    }

    private void add(Carried entry) {
        for (int i = 0; i < carried.length; i++) {
            if (carried[i].field.name.equals(entry.field.name)) {
                if (entry.field.prefers(entry.key, carried[i].key)) {
                    carried[i] = entry;
                }
                return;
            }
        }
        carried = Arrays.copyOf(carried, carried.length + 1);
        carried[carried.length - 1] = entry;
    }

    private boolean lacksPath(Carried entry) {
        Dialect dialect = entry.field.dialect;
        for (LegacyId id : ids) {
            if (id.field.dialect == dialect) {
                return false;
            }
        }
        return dialect != null && dialect.needsPath();
    }
}
