package dev.hopbound.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.trace.SpanContext;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StockOpenTelemetryLoopTest {
    @Test
    void theCapStillFiresAndEachReadsTheOther() {
        Map<String, String> baggage = Loop.message("tier", "gold", "note", "a b+\u4e2d%");
        Map<String, String> first = Loop.message(
                "traceparent", "00-7c1d52e09ab34f6688d0c4a1f2e3b597-19f4c2aa07d3e6b1-01",
                "tracestate", "other=x",
                "baggage", "tier=gold,note=a%20b%2B%E4%B8%AD%25");
        TracedService stock = TracedService.stock();
        Loop loop = new Loop();
        String[] peerSpanId = {"19f4c2aa07d3e6b1"};

        loop.run(first, ours -> {
            assertThat(loop.upgraded.senderSpanId()).isEqualTo(peerSpanId[0]);
            assertThat(loop.upgraded.baggage).isEqualTo(baggage);

            Map<String, String> theirs = stock.resend(ours);
            SentContext sent = new SentContext(ours);
            SpanContext read = stock.consumerSpan().getParentSpanContext();
            assertThat(read.getTraceId()).isEqualTo(sent.traceId);
            assertThat(read.getSpanId()).isEqualTo(sent.spanId);
            assertThat(read.getTraceState().get("other")).isEqualTo("x");
            assertThat(stock.baggage).isEqualTo(baggage);
            peerSpanId[0] = new SentContext(theirs).spanId;
            return theirs;
        });

        loop.assertOneCountedChain(2);
    }
}
