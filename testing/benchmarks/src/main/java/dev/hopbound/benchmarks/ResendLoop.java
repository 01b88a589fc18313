package dev.hopbound.benchmarks;

import dev.hopbound.broker.EmbeddedBroker;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * A service that sends a message for each that it gets, without end. All variants use the same clients, threads and queues,
 * since two sets of those differ by more than the hooks cost.
 */
final class ResendLoop implements AutoCloseable {
    enum Variant {
        /** The hooks are switched off, and return at once. */
        UNTRACED,
        /** The same, with constant properties as large as the tracing fields. */
        SAME_BYTES,
        /** The hooks are switched off. The service starts both spans itself and passes their ids on, with no checks. */
        FLOOR,
        /** The hooks trace, and no span is sampled. */
        TRACED
    }

    private static final String TOPIC = "loop";
    private static final int CHAINS = 24;
    private static final Map<String, String> CONSTANT_FIELDS = Inputs.w3c(new Random(1), 0, false);

    private final RocketMqTracing tracing =
            RocketMqTracing.create(Inputs.hopboundSdk(Sampler.parentBased(Sampler.alwaysOff())));
    private final Tracer floorTracer =
            Inputs.tracerProvider().setSampler(Sampler.alwaysOff()).build().get("floor");
    private final LeastSendHook floorHook = new LeastSendHook(floorTracer);
    private final DefaultMQProducer producer;
    private final DefaultMQPushConsumer consumer;
    private final LongAdder resent = new LongAdder();
    private volatile Variant variant = Variant.TRACED;

    ResendLoop(EmbeddedBroker broker) throws Exception {
        broker.createTopic(TOPIC, 4);
        producer = broker.connect(new DefaultMQProducer("producer"));
        consumer = broker.connect(new DefaultMQPushConsumer("consumer"));
        tracing.install(producer);
        tracing.install(consumer);
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(TOPIC, "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> resend(messages.get(0)));
        producer.start();
        consumer.start();
        for (int i = 0; i < CHAINS; i++) {
            send();
        }
    }

    /** Returns the messages a second over about so long, counted once the last variant's messages have been consumed. */
    double rateAs(Variant next, long millis) throws InterruptedException {
        variant = next;
        tracing.setMode(next == Variant.TRACED ? Mode.ENFORCE : Mode.OFF);
        for (long changedOver = resent.sum() + CHAINS; resent.sum() < changedOver; ) {
            Thread.sleep(2);
        }
        long before = resent.sum();
        long start = System.nanoTime();
        Thread.sleep(millis);
        return (resent.sum() - before) * 1e9 / (System.nanoTime() - start);
    }

    @Override
    public void close() {
        consumer.shutdown();
        producer.shutdown();
    }

    private ConsumeConcurrentlyStatus resend(Message delivered) {
        try {
            if (variant == Variant.FLOOR) {
                sendWithLeastTracing(delivered.getProperty("traceparent"));
            } else {
                send();
            }
            resent.increment();
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        } catch (Exception e) {
            return ConsumeConcurrentlyStatus.RECONSUME_LATER;
        }
    }

    private void send() throws Exception {
        Message message = newMessage();
        if (variant == Variant.SAME_BYTES) {
            message.getProperties().putAll(CONSTANT_FIELDS);
        }
        producer.send(message);
    }

    private void sendWithLeastTracing(@Nullable String traceParent) throws Exception {
        Span process = floorTracer
                .spanBuilder("process")
                .setSpanKind(SpanKind.CONSUMER)
                .setParent(Context.root()
                        .with(traceParent == null ? Span.getInvalid() : LeastPropagator.spanOf(traceParent)))
                .startSpan();
        try (Scope listener = process.makeCurrent()) {
            Message message = newMessage();
            Span send = floorHook.startSpanOn(message.getProperties());
            producer.send(message);
            send.end();
        }
        process.end();
    }

    private static Message newMessage() {
        return new Message(TOPIC, "remind", new byte[256]);
    }
}
