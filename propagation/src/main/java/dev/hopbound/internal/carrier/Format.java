package dev.hopbound.internal.carrier;

import dev.hopbound.internal.baggage.BaggageLimits;
import dev.hopbound.internal.dialect.AddedFields;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.dialect.Medium;
import dev.hopbound.internal.dialect.PathRule;
import java.util.Collections;

/** The settings that say how one propagator reads and writes. They have been checked. */
public final class Format {
    public static final int DEFAULT_DEPTH_CAP = 100;

    public final int depthCap;
    public final PathRule pathRule;
    public final FieldTable fields;
    public final BaggageLimits baggage;
    public final boolean alwaysJaeger;
    public final AddedFields added;
    public final TrimRules trim;

    public Format(
            int depthCap,
            PathRule pathRule,
            FieldTable fields,
            BaggageLimits baggage,
            boolean alwaysJaeger,
            AddedFields added,
            TrimRules trim) {
        this.depthCap = depthCap;
        this.pathRule = pathRule;
        this.fields = fields;
        this.baggage = baggage;
        this.alwaysJaeger = alwaysJaeger;
        this.added = added;
        this.trim = trim.sparing(fields);
    }

    public Format on(Medium medium) {
        return new Format(depthCap, pathRule, fields, baggage, alwaysJaeger, added.on(medium), trim.on(medium));
    }

    /** Returns whether nothing limits this value, which under a tracing key means that it is not tracing's. */
    public boolean isUnbounded(String key, String value) {
        return trim.limitOf(key) == TrimRules.NO_LIMIT
                && !CarrierView.of(Collections.singletonMap(key, value), this).isOurs(key, value);
    }
}
