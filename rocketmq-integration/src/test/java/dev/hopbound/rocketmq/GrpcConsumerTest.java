package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.GrpcStubs.stub;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.rocketmq.internal.core.Semconv;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.MessageListener;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.MDC;

class GrpcConsumerTest {
    private static final Duration INVISIBLE = Duration.ofSeconds(30);

    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private final MessageView message =
            GrpcStubs.view(Collections.singletonMap("rpcId", "1" + String.join("", Collections.nCopies(99, ".1"))));
    private final AtomicLong clock = new AtomicLong();
    private final List<Integer> longChains = new ArrayList<>();
    private final CompletableFuture<Object> pending = new CompletableFuture<>();
    private final GrpcTracing tracing = tracing();

    private List<MessageView> next = Collections.singletonList(message);
    private final SimpleConsumer client = stub(SimpleConsumer.class, this::answer);
    private final SimpleConsumer consumer = tracing.wrap(client);

    @Test
    void aListenersResultOrExceptionPassesAndMarksItsSpan() {
        RuntimeException failure = new IllegalStateException();

        assertThat(tracing.wrap("group", view -> ConsumeResult.SUCCESS).consume(message))
                .isEqualTo(ConsumeResult.SUCCESS);
        assertThat(tracing.wrap("group", view -> ConsumeResult.FAILURE).consume(message))
                .isEqualTo(ConsumeResult.FAILURE);
        assertThat(tracing.wrap("group", view -> null).consume(message)).isNull();
        MessageListener throwing = tracing.wrap("group", view -> {
            throw failure;
        });
        assertThatThrownBy(() -> throwing.consume(message)).isSameAs(failure);

        assertThat(telemetry.errorTypes())
                .containsExactly(
                        null, "FAILURE", "RETURNNULL", failure.getClass().getName());
        assertThat(longChains).hasSize(4);
        assertThat(Context.current()).isSameAs(Context.root());
    }

    @Test
    void aRunawayIsReportedButCannotBeDeadLettered() {
        GrpcTracing limited = GrpcTracing.builder(telemetry.sdk)
                .applySettings(Collections.singletonMap("otel.hopbound.rocketmq.runaway.action", "dead-letter")::get)
                .setRunawayHops(1_000)
                .setRunawayHops(message.getTopic(), 500)
                .build();
        MessageListener listener = limited.wrap("group", view -> ConsumeResult.FAILURE);
        listener.consume(message);
        assertThat(telemetry.metrics()).doesNotContainKey("hopbound.messages.runaway");

        limited.setRunawayHops(message.getTopic(), null);
        limited.setRunawayHops(10);

        assertThat(listener.consume(message)).isEqualTo(ConsumeResult.FAILURE);
        assertThat(telemetry.metrics()).containsKey("hopbound.messages.runaway");
        assertThat(telemetry.log).last().asString().contains("was not dead-lettered");
    }

    @Test
    void aListenerThatIsWrappedTwiceAndOpensAScopeHasOneSpan() {
        MessageListener listener = view -> {
            assertThat(view == message).isTrue();
            try (ProcessScope scope = tracing.process("group", view)) {
                scope.fail(new IllegalStateException());
            }
            assertThat(MDC.get("trace_id"))
                    .isEqualTo(Span.current().getSpanContext().getTraceId());
            return ConsumeResult.SUCCESS;
        };

        tracing.wrap("group", tracing.wrap("group", listener)).consume(message);

        assertThat(telemetry.errorTypes()).containsExactly(IllegalStateException.class.getName());
    }

    @Test
    void aPathThatIsDeliveredAndResentIsCountedOnce() throws Exception {
        Producer producer = tracing.wrap(stub(Producer.class, (method, arguments) -> null));

        try (ProcessScope ignored = tracing.process("group", message)) {
            producer.send(GrpcStubs.message(message.getProperties()));
        }

        assertThat(telemetry
                        .metrics()
                        .get("hopbound.compactions")
                        .getLongSumData()
                        .getPoints())
                .extracting(point -> point.getValue())
                .containsExactly(1L);
    }

    @Test
    void aReceivedMessagesSpanEndsWithItsAcknowledgement() throws Exception {
        assertThat(consumer.receive(1, INVISIBLE)).isSameAs(next);
        assertThat(Context.current()).isSameAs(Context.root());
        assertThat(MDC.get("trace_id")).isNull();
        assertThat(telemetry.spans()).isEmpty();
        consumer.ack(message);

        consumer.receive(1, INVISIBLE);
        assertThat(consumer.ackAsync(message)).isSameAs(pending);
        pending.completeExceptionally(new ClientException("too late"));

        assertThat(telemetry.errorTypes()).containsExactly(null, ClientException.class.getName());
        assertThat(telemetry.spans().get(0).getAttributes().get(Semconv.CONSUMER_GROUP))
                .isEqualTo("group");
    }

    @Test
    void processTakesOverTheSpanOnAnotherThread() throws Exception {
        CompletableFuture<List<MessageView>> receiving = consumer.receiveAsync(1, INVISIBLE);
        CompletableFuture.runAsync(() -> pending.complete(next)).join();

        SpanContext current;
        try (ProcessScope ignored = tracing.process("group", receiving.join().get(0))) {
            current = Span.current().getSpanContext();
            assertThat(MDC.get("trace_id")).isEqualTo(current.getTraceId());
            consumer.ack(message);
            assertThat(telemetry.spans()).isEmpty();
        }

        assertThat(telemetry.spans()).extracting(span -> span.getSpanContext()).containsExactly(current);
        assertThat(Context.current()).isSameAs(Context.root());
    }

    @Test
    void aSpanWithNoAcknowledgementEndsWhenItsMessageIsVisibleAgain() throws Exception {
        consumer.receive(1, INVISIBLE);
        consumer.changeInvisibleDuration(message, Duration.ofSeconds(100));
        next = Collections.emptyList();

        clock.set(Duration.ofSeconds(90).toNanos());
        consumer.receive(1, INVISIBLE);
        assertThat(telemetry.spans()).isEmpty();
        clock.set(Duration.ofSeconds(110).toNanos());
        consumer.receive(1, INVISIBLE);

        assertThat(telemetry.errorTypes()).containsExactly("no_outcome");
    }

    @Test
    void closingAConsumerEndsItsOwnSpans() throws Exception {
        consumer.receive(1, INVISIBLE);

        tracing.wrap(client).close();
        assertThat(telemetry.spans()).isEmpty();
        consumer.close();

        assertThat(telemetry.errorTypes()).containsExactly("no_outcome");
    }

    @Test
    void anAsyncReceiveFailsAsTheClientsDoes() {
        ClientException failure = new ClientException("closed");
        CompletableFuture<Throwable> seen = consumer.receiveAsync(1, INVISIBLE).handle((messages, thrown) -> thrown);

        pending.completeExceptionally(failure);

        assertThat(seen.join()).isSameAs(failure);
    }

    @Test
    void cancellingAnAsyncReceiveReachesTheClient() {
        consumer.receiveAsync(1, INVISIBLE).cancel(true);

        assertThat(pending).isCancelled();
    }

    @Test
    void aChainedCallStaysWrapped() throws Exception {
        assertThat(consumer.unsubscribe("orders") == consumer).isTrue();
    }

    private GrpcTracing tracing() {
        GrpcTracingBuilder builder = GrpcTracing.builder(telemetry.sdk)
                .setMdcEnabled(true)
                .setHopListener(10, (view, chain) -> longChains.add(chain.getHops()));
        builder.settings.nanoClock = clock::get;
        return builder.build();
    }

    private Object answer(String method, Object[] arguments) {
        switch (method) {
            case "getConsumerGroup":
                return "group";
            case "receive":
                return next;
            case "unsubscribe":
                return client;
            default:
                return method.endsWith("Async") ? pending : null;
        }
    }
}
