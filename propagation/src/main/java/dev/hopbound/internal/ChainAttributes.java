package dev.hopbound.internal;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;

/** Puts on a span what ties it to its chain, to the trace before it and to the path that it replaced. */
public final class ChainAttributes {
    private static final AttributeKey<String> CHAIN_ID = AttributeKey.stringKey("hopbound.chain.id");
    private static final AttributeKey<Long> HOPS = AttributeKey.longKey("hopbound.chain.hops");
    private static final AttributeKey<String> LEGACY_TRACE_ID = AttributeKey.stringKey("hopbound.legacy.trace_id");
    private static final AttributeKey<Long> PATH_DEPTH = AttributeKey.longKey("hopbound.path.depth");
    private static final AttributeKey<String> PATH_DIGEST = AttributeKey.stringKey("hopbound.path.digest");
    private static final AttributeKey<String> PATH_SUMMARY = AttributeKey.stringKey("hopbound.path.summary");

    /** The hooks describe their spans in case the span processor is not installed. If it is, it has just run. */
    private static final ThreadLocal<SpanContext> LAST_DESCRIBED = new ThreadLocal<>();

    private ChainAttributes() {}

    /** Describes a span that was just started from {@code parent}. A second call for the same span adds nothing. */
    public static void describe(Span span, Context parent) {
        SpanContext ids = span.getSpanContext();
        if (isLastDescribed(ids)) {
            return;
        }
        LAST_DESCRIBED.set(ids);
        Incoming incoming = Incoming.from(parent);
        Lineage lineage = Lineage.of(ids, parent);
        span.setAttribute(CHAIN_ID, lineage.chainId());
        span.setAttribute(HOPS, (long) lineage.hops);
        if (incoming == null) {
            return;
        }
        String legacyTraceId = incoming.legacy.traceId();
        if (legacyTraceId != null) {
            span.setAttribute(LEGACY_TRACE_ID, legacyTraceId);
        }
        SpanContext parentIds = Span.fromContext(parent).getSpanContext();
        if (!parentIds.isValid() || parentIds.isRemote()) {

            SpanContext predecessor = incoming.predecessor();
            if (predecessor != null) {
                span.addLink(predecessor);
            }
            describePath(span, incoming);
        }
    }

    /** Describes a span that sends a message under another parent than the context that the message held. */
    public static void describeAdopted(Span span, Context caller, Context message) {
        SpanContext sender = Contexts.senderOf(message);
        if (Contexts.isCopyOfConsumed(caller, message)) {
            // The consumer span has said it all.
            return;
        }
        Incoming incoming = Incoming.from(message);
        if (incoming != null) {
            describePath(span, incoming);
        }
        if (sender.isValid()
                && !sender.getTraceId().equals(span.getSpanContext().getTraceId())) {
            span.addLink(sender);
        }
    }

    @SuppressWarnings("ReferenceEquality") // An id generator under test may give two spans equal ids.
    private static boolean isLastDescribed(SpanContext ids) {
        return LAST_DESCRIBED.get() == ids;
    }

    private static void describePath(Span span, Incoming incoming) {
        Path path = incoming.replacedPath();
        if (path != null) {
            span.setAllAttributes(addPath(Attributes.builder(), path).build());
        }
    }

    /** Links a span that handles several messages to the sender of one, with that message's chain and path. */
    public static void link(Span span, Context message) {
        SpanContext sender = Contexts.senderOf(message);
        AttributesBuilder attributes = Attributes.builder();
        if (sender.isValid()) {
            Lineage lineage = Lineage.of(sender, message);
            attributes.put(CHAIN_ID, lineage.chainId()).put(HOPS, (long) lineage.hops);
        }
        Incoming incoming = Incoming.from(message);
        Path path = incoming == null ? null : incoming.replacedPath();
        // A link to no span is kept as long as it has attributes.
        if (sender.isValid() || path != null) {
            span.addLink(sender, (path == null ? attributes : addPath(attributes, path)).build());
        }
    }

    private static AttributesBuilder addPath(AttributesBuilder attributes, Path path) {
        return attributes
                .put(PATH_DEPTH, (long) path.depth)
                .put(PATH_DIGEST, path.digest())
                .put(PATH_SUMMARY, path.summary());
    }
}
