package dev.hopbound.spring.internal;

import dev.hopbound.internal.ReceivedState;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;

/** Tells a context that Hopbound had a hand in from one that would be there without it. */
final class Chains {
    private Chains() {}

    static boolean hasChain(Context context) {
        return ReceivedState.from(context) != null
                || Span.fromContext(context).getSpanContext().getTraceState().get("hb") != null;
    }
}
