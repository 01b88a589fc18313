package dev.hopbound.internal;

import static dev.hopbound.Fixtures.CHAIN;
import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hb;
import static dev.hopbound.Fixtures.path;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.LinkData;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the hooks add to a span, with or without the span processor. */
class ChainAttributesTest {
    private static final AttributeKey<Long> PATH_DEPTH = AttributeKey.longKey("hopbound.path.depth");

    private final Span span = SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(InMemorySpanExporter.create()))
            .build()
            .get("test")
            .spanBuilder("s")
            .startSpan();
    private final Context message = extract("traceparent", TRACEPARENT, "rpcId", path(500));

    @Test
    void describingTwiceAddsOneLink() {
        ChainAttributes.describe(span, message);
        ChainAttributes.describeOnce(span, message);
        assertThat(data().getLinks()).hasSize(1);
        assertThat(ReceivedState.from(message).replaced.key).isEqualTo("rpcId");
    }

    @Test
    void aSpanThatTakesOverAMessageLinksToItsSenderInAnotherTrace() {
        Context caller = Context.root().with(span);
        ChainAttributes.describe(span, Contexts.parentOf(message.with(span), message, false));
        ChainAttributes.describe(span, Contexts.parentOf(caller, caller, false));
        assertThat(data().getLinks()).isEmpty();
        assertThat(data().getAttributes().get(PATH_DEPTH)).isNull();

        ChainAttributes.describe(span, Contexts.parentOf(caller, message, false));
        assertThat(data().getLinks()).hasSize(1);
        assertThat(data().getAttributes().get(PATH_DEPTH)).isEqualTo(500);
    }

    @Test
    void aListsSpanHasEachMessagesChainOnItsLink() {
        ChainAttributes.link(span, message);
        ChainAttributes.link(span, extract("traceparent", TRACEPARENT, "tracestate", hb(5, 5)));
        ChainAttributes.link(span, Context.root());
        List<LinkData> links = data().getLinks();
        assertThat(links)
                .extracting(link -> link.getAttributes().get(AttributeKey.stringKey("hopbound.chain.id")))
                .containsExactly(TRACE, CHAIN);
        assertThat(links)
                .extracting(link -> link.getAttributes().get(PATH_DEPTH))
                .containsExactly(500L, null);
    }

    @Test
    void aPathWithNoSenderIsStillRecorded() {
        ChainAttributes.link(span, extract("rpcId", path(500)));
        assertThat(data().getLinks())
                .extracting(link -> link.getAttributes().get(PATH_DEPTH))
                .containsExactly(500L);
    }

    private SpanData data() {
        return ((ReadableSpan) span).toSpanData();
    }
}
