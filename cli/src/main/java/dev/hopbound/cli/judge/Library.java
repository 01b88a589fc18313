package dev.hopbound.cli.judge;

import dev.hopbound.Chain;
import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.internal.Codec;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.trace.Lineage;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import io.opentelemetry.context.Context;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one class that uses the library's internals. It follows the system's {@code otel.hopbound.*} settings. */
public final class Library {
    /** The broker refuses more bytes of properties. */
    public static final int LIMIT = PropertyBudget.LIMIT;
    /** The limit, less room for what a broker adds. */
    public static final int BUDGET = PropertyBudget.BUDGET;

    /** The hooks drop more of a delivery's bookkeeping, but how much depends on what they saw delivered. */
    private static final List<String> ADDED_BY_CLIENT = Arrays.asList("MIN_OFFSET", "MAX_OFFSET", "CONSUME_START_TIME");

    private final HeaderEditor<Map<String, String>> editor;
    private final FieldTable fields;

    public Library() {
        try {
            HopboundPropagator propagator = HopboundPropagator.create();
            editor = PropertyBudget.editor(propagator, PropertyBudget.limits(BUDGET));
            fields = Codec.of(propagator).format.fields;
        } catch (IllegalArgumentException badSetting) {
            throw new UnusableInputException(badSetting.getMessage() + ".");
        }
    }

    public static int sizeOf(Map<String, String> properties) {
        return PropertyBudget.sizeOf(properties);
    }

    public static int sizeOf(String key, String value) {
        return PropertyBudget.sizeOf(key, value);
    }

    /** Reads the value of an {@code hb} member, or returns null. */
    public static @Nullable ChainReading hbMember(String value) {
        Lineage lineage = Lineage.parse(value, 0, value.length());
        return lineage == null
                ? null
                : new ChainReading(lineage.chainId(), lineage.hops, lineage.depth, lineage.spanIdEnd());
    }

    /** Returns the path in this field, if it is a dialect's and holds one. */
    public @Nullable PathReading pathIn(String key, String value) {
        CallPath path = fields.pathIn(key, value);
        if (path == null) {
            return null;
        }
        Anchor anchor = path.anchor;
        return new PathReading(
                path.length(),
                path.depth,
                path.hops(),
                path.summary(),
                path.digest(),
                anchor == null ? null : new PathReading.Anchor(anchor.spanId(), anchor.hops, anchor.sampling.name()),
                path.isBareAnchor());
    }

    /** Returns whether this field is a dialect's and holds a path longer than any that Hopbound writes. */
    public boolean holdsLongPath(String key, String value) {
        return fields.holdsLongPath(key, value);
    }

    /** Returns the hops that the chain of a message with these properties has made. */
    public int hopsOf(Map<String, String> properties) {
        return Chain.fromContext(editor.extract(properties)).getHops();
    }

    /** Returns the properties of a new message that copies these and is sent through the hooks, at most. */
    public Map<String, String> resent(Map<String, String> properties) {
        Map<String, String> resent = new LinkedHashMap<>(properties);
        resent.keySet().removeAll(ADDED_BY_CLIENT);
        editor.inject(Context.root(), resent);
        return resent;
    }

    /** Returns a new map, compacted as a consumer's hook would, and with baggage shed to leave this much of the budget. */
    public Map<String, String> compacted(Map<String, String> properties, int spare) {
        Map<String, String> compacted = new LinkedHashMap<>(properties);
        editor.withLimits(PropertyBudget.limits(BUDGET - spare)).compact(compacted);
        return compacted;
    }
}
