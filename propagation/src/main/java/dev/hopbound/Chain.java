package dev.hopbound;

import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.internal.trace.Lineage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a span stands in its chain: the run of traces that one piece of work passes through. Immutable. */
public final class Chain {
    private final Lineage lineage;

    private final Context context;

    private Chain(Context context) {
        this.lineage = Contexts.lineageOf(Span.fromContext(context).getSpanContext(), context);
        this.context = context;
    }

    /** Returns the chain of the current context. */
    public static Chain current() {
        return fromContext(Context.current());
    }

    /** Returns the chain of a context. One with no trace has an id of all zeros. */
    public static Chain fromContext(Context context) {
        return new Chain(context);
    }

    /** Returns the id of the chain's first trace, as 32 hex digits. */
    public String getId() {
        return lineage.chainId();
    }

    /** Returns the hops since the chain began, those of a compacted path included. Stops at 99,999,999. */
    public int getHops() {
        return lineage.hops;
    }

    /** Returns the hops in the current trace, which is what the depth cap limits. */
    public int getDepth() {
        return lineage.depth;
    }

    /** Returns the trace id of the hierarchical tracer that the chain came with, such as a {@code reqId}, or null. */
    public @Nullable String getLegacyTraceId() {
        return ReceivedState.orNothing(context).legacyTraceId();
    }

    /**
     * Returns the anchor that stands for the span in a hierarchical tracer's logs, such as an {@code rpcId}. It is null
     * if there is no span, or the chain came with no path.
     */
    public @Nullable String getAnchor() {
        return Contexts.anchorOf(context);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Chain
                && getHops() == ((Chain) other).getHops()
                && getDepth() == ((Chain) other).getDepth()
                && getId().equals(((Chain) other).getId());
    }

    @Override
    public int hashCode() {
        return Objects.hash(getId(), getHops(), getDepth());
    }

    @Override
    public String toString() {
        return "Chain{id=" + getId() + ", hops=" + getHops() + ", depth=" + getDepth() + "}";
    }
}
