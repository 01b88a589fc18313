package dev.hopbound.internal.dialect;

import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.text.Utf8;
import dev.hopbound.internal.trace.Sampling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the hierarchical tracers put on a carrier: at most one value for each known key. */
public final class DialectFields {
    public static final DialectFields NONE = new DialectFields(new PathField[0], new PassThroughField[0]);

    private static final int MAX_PREFIXED = 64;

    // Arrays, since most often each has one element. They change only while a set is being made.
    public PathField[] paths;
    public PassThroughField[] passedThrough;

    /** Whether the carrier had a real B3 span id, so that those names are not SOFATracer's on this chain. */
    public boolean realB3;

    /** These wait for the end of the carrier, so that the application's value displaces no path in another spelling. */
    private List<PathField> inDoubt = Collections.emptyList();

    private DialectFields(PathField[] paths, PassThroughField[] passedThrough) {
        this.paths = paths;
        this.passedThrough = passedThrough;
    }

    /** Takes in one field while a carrier is read, and returns the set that holds it. */
    public DialectFields read(Field field, String key, String value) {
        DialectFields all = this == NONE ? new DialectFields(paths, passedThrough) : this;
        if (field.kind.isPath()) {
            PathField path = PathField.read(field, key, value);
            all.realB3 |= path == null && field.isAlwaysTracing;
            if (path != null && path.doubtful) {
                all.inDoubt = all.inDoubt.isEmpty() ? new ArrayList<>() : all.inDoubt;
                all.inDoubt.add(path);
            } else {
                all.add(path, false);
            }
        } else if (Utf8.isSafe(value, field.kind.maxBytes) && (!field.isPrefix || hasRoomFor(key, value))) {
            all.add(new PassThroughField(field, key, value));
        } else {
            Rejected.log(field.name, "it is blank, too long, or has a control character");
        }
        return all;
    }

    /** Once a carrier is read, forgets the values that mean nothing without another beside them. */
    public void forgetUnrelated(PathRule rule) {
        for (PathField path : inDoubt) {
            if (isTracers(path)) {
                add(path, false);
            } else {
                Rejected.log(path.field.name, "it is short, with no trace id beside it");
            }
        }
        for (PassThroughField entry : passedThrough) {
            if (!isInUse(entry.field.dialect, rule)) {
                passedThrough = Arrays.stream(passedThrough)
                        .filter(other -> other != entry)
                        .toArray(PassThroughField[]::new);
            }
        }
    }

    /** Returns the hierarchical id in a field of the same carrier, in whichever spelling, or null if it holds none. */
    public @Nullable PathField pathIn(Field field, String key, String value) {
        for (PathField path : paths) {
            if (path.key.equals(key)) {
                return path;
            }
        }
        PathField path = PathField.read(field, key, value);
        return path != null && isTracers(path) ? path : null;
    }

    public boolean isEmpty() {
        return paths.length == 0 && passedThrough.length == 0;
    }

    /**
     * Returns both sets.
     *
     * @param ownPathsStay whether of two paths under one key this set's stays, and not the one that has come further
     */
    public DialectFields with(DialectFields other, boolean ownPathsStay) {
        if (this == NONE || other == NONE) {
            return this == NONE ? other : this;
        }
        DialectFields both = new DialectFields(paths.clone(), passedThrough.clone());
        both.realB3 = realB3 || other.realB3;
        Arrays.asList(other.paths).forEach(path -> both.add(path, ownPathsStay));
        Arrays.asList(other.passedThrough).forEach(both::add);
        return both;
    }

    /** Returns the path that has come furthest. */
    public @Nullable CallPath deepest() {
        PathField deepest = null;
        for (PathField id : paths) {
            if (id.path != null && (deepest == null || id.isAheadOf(deepest))) {
                deepest = id;
            }
        }
        return deepest == null ? null : deepest.path;
    }

    /** Returns the deepest of the paths that the next hop does not carry on. */
    public @Nullable PathField replaced(PathRule rule) {
        PathField replaced = null;
        for (PathField id : paths) {
            if (id.isReplaced(rule) && (replaced == null || id.isAheadOf(replaced))) {
                replaced = id;
            }
        }
        return replaced;
    }

    /** Returns the trace id of the first dialect that has one. */
    public @Nullable String traceId() {
        String traceId = null;
        int rank = Integer.MAX_VALUE;
        for (PathField id : paths) {
            if (id.traceId() != null && id.field.rank < rank) {
                traceId = id.traceId();
                rank = id.field.rank;
            }
        }
        for (PassThroughField entry : passedThrough) {
            if (entry.field.kind == FieldKind.LEGACY_TRACE_ID && entry.field.rank < rank) {
                traceId = entry.value;
                rank = entry.field.rank;
            }
        }
        return traceId;
    }

    /** Returns sampled if any tracer says so, else unsampled if any says so. */
    public Sampling sampling() {
        Sampling stated = Sampling.UNDECIDED;
        for (PathField id : paths) {
            stated = id.packed == null ? stated : stated.orSampledBy(id.packed.sampling);
        }
        for (PassThroughField entry : passedThrough) {
            if (entry.field.kind == FieldKind.LEGACY_SAMPLED) {
                stated = stated.orSampledBy(Sampling.parse(entry.value));
            }
        }
        return stated;
    }

    private void add(@Nullable PathField id, boolean earlierStays) {
        if (id == null) {
            return;
        }
        for (int i = 0; i < paths.length; i++) {
            PathField other = paths[i];
            if (other.field.name.equals(id.field.name)) {
                boolean betterSpelt = !id.key.equals(other.key) && id.field.prefers(id.key, other.key);
                boolean better = id.hops() > other.hops() || (id.hops() == other.hops() && betterSpelt);
                paths[i] = better && !earlierStays ? id : other;
                return;
            }
        }
        paths = append(paths, id);
    }

    private void add(PassThroughField entry) {
        for (int i = 0; i < passedThrough.length; i++) {
            PassThroughField other = passedThrough[i];
            if (entry.field.isPrefix ? other.key.equals(entry.key) : other.field.name.equals(entry.field.name)) {
                passedThrough[i] = entry.field.prefers(entry.key, other.key) ? entry : other;
                return;
            }
        }
        passedThrough = append(passedThrough, entry);
    }

    private boolean isTracers(PathField id) {
        return !id.doubtful || carried(id.field.dialect, FieldKind.LEGACY_TRACE_ID) != null;
    }

    /** Returns whether the fields under a dialect's keys are that tracer's. */
    private boolean isInUse(DialectRow dialect, PathRule rule) {
        if ((dialect.names != DialectRow.Names.COMMON && !dialect.sharesNames()) || hasPathOf(dialect)) {
            return true;
        }
        // Under the drop rule, the path that gave such a key its meaning is gone after one hop.
        return rule == PathRule.DROP
                && (!dialect.sharesNames() || (!realB3 && isNoB3Id(carried(dialect, FieldKind.LEGACY_TRACE_ID))));
    }

    private static boolean isNoB3Id(@Nullable String traceId) {
        return traceId != null && traceId.length() != 16 && traceId.length() != 32;
    }

    /** The keys with a prefix share the limit of one field. */
    private boolean hasRoomFor(String key, String value) {
        int bytes = key.length() + Utf8.length(value);
        int count = 0;
        for (PassThroughField entry : passedThrough) {
            if (entry.field.isPrefix && !entry.key.equals(key)) {
                bytes += entry.key.length() + Utf8.length(entry.value);
                count++;
            }
        }
        return count < MAX_PREFIXED && bytes <= FieldKind.LEGACY_BAGGAGE.maxBytes && FieldTable.isKey(key);
    }

    /** Returns whether a field of the carrier is passed on as it came. */
    public boolean carries(String key) {
        return Arrays.stream(passedThrough).anyMatch(entry -> entry.key.equals(key));
    }

    @Nullable
    String carried(DialectRow dialect, FieldKind kind) {
        for (PassThroughField entry : passedThrough) {
            if (entry.field.dialect == dialect && entry.field.kind == kind) {
                return entry.value;
            }
        }
        return null;
    }

    public boolean hasPathOf(DialectRow dialect) {
        for (PathField id : paths) {
            if (id.field.dialect == dialect) {
                return true;
            }
        }
        return false;
    }

    private static <T> T[] append(T[] array, T element) {
        T[] longer = Arrays.copyOf(array, array.length + 1);
        longer[array.length] = element;
        return longer;
    }
}
