package dev.hopbound.kafka;

import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import dev.hopbound.conformance.Service;
import dev.hopbound.conformance.ServiceContract;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;

/** An application that starts a span for each record that it consumes, and leaves sending to the interceptor. */
class InterceptorContractTest extends ServiceContract {
    @Override
    protected Service newService(OpenTelemetry openTelemetry) {
        HeaderEditor<Headers> reader = HopboundPropagator.from(
                        openTelemetry.getPropagators().getTextMapPropagator())
                .editor(new KafkaHeaders(), SizeLimits.none());
        HopboundProducerInterceptor<String, String> interceptor = new HopboundProducerInterceptor<>();
        interceptor.configure(Clients.textProducerConfig());
        return (received, copyEverything, listener) -> {
            Context sender = reader.extract(Records.headers(received));
            Span span = openTelemetry
                    .getTracer("test")
                    .spanBuilder("process")
                    .setParent(sender)
                    .startSpan();
            try (Scope scope = sender.with(span).makeCurrent()) {
                listener.run();
                Headers headers = copyEverything ? Records.headers(received) : Records.headers();
                beforeTheInterceptor(reader, headers);
                return Records.asMap(interceptor
                        .onSend(new ProducerRecord<>("topic", null, "key", "value", headers))
                        .headers());
            } finally {
                span.end();
            }
        };
    }

    void beforeTheInterceptor(HeaderEditor<Headers> editor, Headers headers) {}
}
