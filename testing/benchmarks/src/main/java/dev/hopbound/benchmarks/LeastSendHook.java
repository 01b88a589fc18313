package dev.hopbound.benchmarks;

import static io.opentelemetry.api.common.AttributeKey.longKey;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;

/**
 * The floor under Hopbound's send hook. It starts a span with as many attributes, and puts two fields of the same sizes
 * straight into the application's map. It reads nothing, checks nothing and takes nothing off again.
 */
final class LeastSendHook implements SendMessageHook {
    private static final List<AttributeKey<String>> TEXTS = Stream.of("a", "b", "c", "d", "e", "f", "g", "h", "i")
            .map(AttributeKey::stringKey)
            .toList();
    private static final AttributeKey<Long> PORT = longKey("port");
    private static final AttributeKey<Long> HOPS = longKey("hops");

    private final Tracer tracer;

    LeastSendHook(Tracer tracer) {
        this.tracer = tracer;
    }

    @Override
    public String hookName() {
        return "LeastSendHook";
    }

    @Override
    public void sendMessageBefore(SendMessageContext context) {
        context.setMqTraceContext(startSpanOn(context.getMessage().getProperties()));
    }

    @Override
    public void sendMessageAfter(SendMessageContext context) {
        ((Span) context.getMqTraceContext()).end();
    }

    Span startSpanOn(Map<String, String> properties) {
        SpanBuilder builder = tracer.spanBuilder("send").setSpanKind(SpanKind.PRODUCER);
        if (Span.current().getSpanContext().isSampled()) {
            TEXTS.forEach(key -> builder.setAttribute(key, "constant"));
            builder.setAttribute(PORT, 10_911L).setAttribute(HOPS, 2L);
        }
        Span span = builder.startSpan();
        SpanContext ids = span.getSpanContext();
        String flags = ids.isSampled() ? "-01" : "-00";
        properties.put("traceparent", "00-" + ids.getTraceId() + '-' + ids.getSpanId() + flags);
        properties.put("tracestate", "hb=10-00000002" + ids.getTraceId() + ids.getSpanId());
        return span;
    }
}
