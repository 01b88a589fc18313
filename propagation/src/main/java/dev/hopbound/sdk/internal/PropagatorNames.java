package dev.hopbound.sdk.internal;

import java.util.Arrays;
import java.util.List;

/** The propagators whose names matter to Hopbound, in {@code otel.propagators} and in a configuration file. */
final class PropagatorNames {
    static final String HOPBOUND = "hopbound";
    static final String JAEGER = "jaeger";
    static final String B3_MULTI = "b3multi";

    /**
     * These leave the list, and Hopbound is added at its end. The others would overwrite its fields and undo its rollover.
     * And the last propagator's span context wins, while only Hopbound's holds the lineage.
     */
    static final List<String> REPLACED = Arrays.asList("tracecontext", "baggage", JAEGER, HOPBOUND);

    private PropagatorNames() {}
}
