package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.ProcessScope;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Scope;
import java.util.Collections;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The examples of docs/rocketmq-paths.md. Each must deliver a message whose path is too long to send as it is. */
class ExamplesIT extends BrokerScenario {
    private DefaultMQProducer producer;
    private String nextTopic;

    @BeforeEach
    void startProducer() throws Exception {
        producer = tracedProducer();
        nextTopic = newTopic();
    }

    @Test
    void batch() throws Exception {
        List<Message> messages = Collections.singletonList(Messages.legacy(nextTopic, "hello", 40_000, true));

        producer.send(tracing.prepare(messages));

        assertArrivedCompacted();
    }

    @Test
    void list() throws Exception {
        storeAtTheLimit("hello");

        tracedConsumer(Listening.CONCURRENT, messages -> {
            for (MessageExt message : messages) {
                try (ProcessScope scope = tracing.process(group, message)) {
                    handle(message);
                }
            }
            return true;
        });

        assertArrivedCompacted();
    }

    @Test
    void litePull() throws Exception {
        storeAtTheLimit("hello");
        DefaultLitePullConsumer consumer = litePullConsumer();

        Wait.until("a message to be handled", () -> {
            for (MessageExt message : consumer.poll()) {
                try (ProcessScope scope = tracing.process(consumer.getConsumerGroup(), message)) {
                    try {
                        handle(message);
                    } catch (Exception e) {
                        scope.fail(e);
                    }
                }
            }
            return !telemetry.ended(SpanKind.CONSUMER).isEmpty();
        });

        assertArrivedCompacted();
    }

    @Test
    void idsOfASend() throws Exception {
        Tracer tracer = telemetry.openTelemetry.getTracer("shop");
        Message message = Messages.legacy(nextTopic, "hello", 40_000, true);

        Span order = tracer.spanBuilder("place order").startSpan();
        try (Scope scope = order.makeCurrent()) {
            producer.send(message);
        } finally {
            order.end();
        }
        String traceId = order.getSpanContext().getTraceId();

        assertArrivedCompacted();
        assertThat(stored(nextTopic, 1).get(0).getProperty("traceparent")).contains(traceId);
    }

    private void handle(MessageExt message) throws Exception {
        producer.send(new Message(nextTopic, message.getBody()));
    }

    private void assertArrivedCompacted() throws InterruptedException {
        Messages.assertCompacted(stored(nextTopic, 1).get(0).getProperties());
    }
}
