package dev.hopbound.internal.dialect;

import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.RequestId;
import dev.hopbound.internal.trace.Lineage;
import dev.hopbound.internal.trace.Sampling;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The dialects' fields that a send writes although they did not come: those of a tracer that reads other keys on this
 * transport than the chain came with, and those that are always wanted. Immutable.
 */
public final class AddedFields {
    /** What every dialect can carry as a trace id. */
    private static final Pattern PLAIN_ID = Pattern.compile("[A-Za-z0-9-]{1," + RequestId.MAX_ROOT_LENGTH + "}");

    public final Medium medium;

    /** Whether another propagator writes B3's headers, which this one cannot see. */
    public final boolean b3Reserved;

    private final FieldTable table;
    private final Collection<String> always;

    /** The rows that can be missing on this medium. */
    private final DialectRow[] rows;

    public AddedFields(FieldTable table, Collection<String> always, boolean b3Reserved, Medium medium) {
        this.table = table;
        this.always = always;
        this.b3Reserved = b3Reserved;
        this.medium = medium;
        rows = table.rows().stream()
                .filter(row -> row.isReadOn(medium) && (always.contains(row.name) || !row.media.isEmpty()))
                .toArray(DialectRow[]::new);
    }

    public AddedFields on(Medium other) {
        return new AddedFields(table, always, b3Reserved, other);
    }

    /** Returns whether a chain that came with no path gets one. */
    public boolean isAnyAlways() {
        return !always.isEmpty();
    }

    /**
     * Returns the fields to add to those that came.
     *
     * @param isTaken says whether the carrier has somebody else's values under a row's keys
     */
    public Map<String, String> to(DialectFields came, Anchor anchor, Lineage lineage, Predicate<DialectRow> isTaken) {
        Map<String, String> added = Collections.emptyMap();
        for (DialectRow row : rows) {
            PathField sibling = deepestOf(came, row.name);
            if ((sibling != null || always.contains(row.name))
                    && !came.hasPathOf(row)
                    && !(came.realB3 && row.usesB3Names())
                    && !isTaken.test(row)) {
                added = added.isEmpty() ? new LinkedHashMap<>() : added;
                write(row, came, sibling, anchor, traceIdFor(came, sibling, lineage), added);
            }
        }
        return added;
    }

    private void write(
            DialectRow row,
            DialectFields came,
            @Nullable PathField sibling,
            Anchor anchor,
            String traceId,
            Map<String, String> out) {
        String path = anchor.format(sibling == null || sibling.path == null ? row.root : sibling.path.root);
        boolean decided = anchor.sampling != Sampling.UNDECIDED;
        boolean sampled = anchor.sampling == Sampling.SAMPLED;
        for (Map.Entry<String, FieldKind> field : row.keys.entrySet()) {
            String key = field.getKey();
            FieldKind kind = field.getValue();
            if (kind == FieldKind.PACKED_PATH) {
                String decision = decided ? "sample=" + sampled + '&' : "";
                out.put(key, "tcid=" + traceId + "&spid=" + path + "&pspid=&" + decision + pairsOf(came, sibling));
                // A row's further keys are for reading.
                return;
            } else if (kind.isPath()) {
                out.put(key, kind == FieldKind.REQUEST_ID ? RequestId.format(anchor.format(traceId)) : path);
            } else if (kind == FieldKind.LEGACY_TRACE_ID && came.carried(row, kind) == null) {
                out.put(key, traceId);
            } else if (kind == FieldKind.LEGACY_SAMPLED && came.carried(row, kind) == null && decided) {
                out.put(key, sampled ? "1" : "0");
            } else if (kind == FieldKind.LEGACY_BAGGAGE && sibling != null && sibling.packed != null) {
                SofaBaggage.toHeaders(sibling.packed.baggage.toString(), medium, out::put);
            }
        }
    }

    private static CharSequence pairsOf(DialectFields came, @Nullable PathField sibling) {
        if (sibling != null && sibling.packed != null) {
            return sibling.packed.baggage;
        }
        StringBuilder pairs = new StringBuilder();
        Arrays.stream(came.passedThrough)
                .filter(entry -> entry.field.isPrefix)
                .sorted(Comparator.comparing(entry -> entry.key))
                .forEach(entry -> pairs.append(SofaBaggage.toPair(entry.key, entry.value)));
        return pairs;
    }

    /** The chain id will do for any tracer, and the next service works out the same chain from it. */
    private static String traceIdFor(DialectFields came, @Nullable PathField sibling, Lineage lineage) {
        String id = sibling == null ? null : sibling.traceId();
        id = id != null || sibling == null ? id : came.carried(sibling.field.dialect, FieldKind.LEGACY_TRACE_ID);
        id = id != null ? id : came.traceId();
        return id != null && PLAIN_ID.matcher(id).matches() ? id : lineage.chainId();
    }

    private static @Nullable PathField deepestOf(DialectFields came, String dialect) {
        PathField deepest = null;
        for (PathField path : came.paths) {
            if (path.field.dialect.name.equals(dialect) && !path.field.dialect.media.isEmpty()) {
                deepest = deepest == null || path.isAheadOf(deepest) ? path : deepest;
            }
        }
        return deepest;
    }
}
