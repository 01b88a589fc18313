package dev.hopbound.rocketmq.internal.core;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ImplicitContextKeyed;

/**
 * What a delivery on a topic does to its chain's {@link Tally}. A delivery that has no context of its message's, as that
 * of a list, keeps this in the context for the copies that are sent under it.
 */
enum Counting implements ImplicitContextKeyed {
    /** No limit is set at all. */
    NONE,
    /** Only other topics have limits. */
    UNLIMITED,
    EXEMPT,
    LIMITED;

    private static final ContextKey<Counting> KEY = ContextKey.named("hopbound-counting");

    static Counting in(Context context) {
        Counting counting = context.get(KEY);
        return counting != null ? counting : NONE;
    }

    @Override
    public Context storeInContext(Context context) {
        return in(context) == this ? context : context.with(KEY, this);
    }
}
