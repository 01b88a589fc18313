package dev.hopbound.rocketmq.broker;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code autoBatch} with no call but {@code install}. Each producer sends when it holds three one-byte bodies. */
class AutoBatchIT extends BrokerScenario {
    private static final int MEMBERS = 3;

    private final List<Context> callers = IntStream.range(0, MEMBERS)
            .mapToObj(i -> telemetry
                    .newCaller()
                    .with(Baggage.builder().put("tenant", "t" + i).build()))
            .collect(toList());

    @BeforeEach
    void needsAutoBatch() {
        Version.assume5("autoBatch");
    }

    @Test
    void asyncSendsKeepTheirCallersAndAreStoredAsWithoutHopbound() throws Exception {
        String twin = newTopic();
        List<Message> untraced = sendAsync(batching(producer -> {}), twin);
        List<Message> traced = sendAsync(batching(tracing::install), topic);

        assertEachHasItsOwnCaller();
        for (int i = 0; i < MEMBERS; i++) {
            assertThat(traced.get(i).getProperties().keySet())
                    .isEqualTo(untraced.get(i).getProperties().keySet());
            Set<String> expected =
                    new HashSet<>(stored(twin, MEMBERS).get(i).getProperties().keySet());
            expected.addAll(Arrays.asList("traceparent", "tracestate", "baggage"));
            assertThat(stored(topic, MEMBERS).get(i).getProperties().keySet()).isEqualTo(expected);
        }
    }

    @Test
    void syncSendsThatOneOfTheirThreadsSendsKeepTheirCallers() throws Exception {
        DefaultMQProducer producer = batching(tracing::install);
        ExecutorService threads = Executors.newFixedThreadPool(MEMBERS);
        atEnd(threads::shutdown);

        List<Future<SendResult>> sends = new ArrayList<>();
        for (int i = 0; i < MEMBERS; i++) {
            Message message = Messages.plain(topic, String.valueOf(i));
            sends.add(threads.submit(callers.get(i).wrap(() -> producer.send(message))));
        }
        for (Future<SendResult> send : sends) {
            assertThat(send.get().getSendStatus()).isEqualTo(SendStatus.SEND_OK);
        }

        assertEachHasItsOwnCaller();
    }

    @Test
    void oneMessageObjectKeepsEachOfItsCallersAndASendWithNoneGetsNobodys() throws Exception {
        DefaultMQProducer producer = batching(tracing::install);
        Message shared = Messages.plain(topic, "0");

        for (Context caller : Arrays.asList(callers.get(0), Context.root(), callers.get(2))) {
            try (Scope scope = caller.makeCurrent()) {
                producer.send(shared, new Outcome());
            }
        }

        assertThat(stored(topic, MEMBERS))
                .extracting(message -> message.getProperty("baggage"))
                .containsExactly("tenant=t0", null, "tenant=t2");
    }

    @Test
    void anOversizedMemberIsFoldedAndTheApplicationsMessageIsNot() throws Exception {
        DefaultMQProducer producer = batching(tracing::install);
        Message oversized = Messages.legacy(topic, "0", 40_000, true);
        String path = oversized.getProperty(Messages.RPC_ID);
        Outcome outcome = new Outcome();

        producer.send(oversized, outcome);
        producer.send(Messages.plain(topic, "1"), new Outcome());
        producer.send(Messages.plain(topic, "2"), new Outcome());

        assertThat(outcome.awaitFailure()).isNull();
        MessageExt stored = stored(topic, MEMBERS).get(0);
        Messages.assertCompacted(stored.getProperties());
        assertThat(stored.getProperty("tracestate")).contains("-00020002-", Messages.LEGACY_TRACE_ID);
        assertThat(oversized.getProperty(Messages.RPC_ID)).isSameAs(path);
    }

    private DefaultMQProducer batching(Consumer<DefaultMQProducer> setup) throws MQClientException {
        return producer(producer -> {
            setup.accept(producer);
            apart(producer).setAutoBatch(true);
            producer.batchMaxBytes(MEMBERS - 1);
            producer.batchMaxDelayMs(30_000);
        });
    }

    private List<Message> sendAsync(DefaultMQProducer producer, String to) throws Exception {
        List<Message> messages = new ArrayList<>();
        Outcome outcome = new Outcome();
        for (int i = 0; i < MEMBERS; i++) {
            messages.add(Messages.plain(to, String.valueOf(i)));
            try (Scope scope = callers.get(i).makeCurrent()) {
                producer.send(messages.get(i), i == 0 ? outcome : new Outcome());
            }
        }
        assertThat(outcome.awaitFailure()).isNull();
        return messages;
    }

    private void assertEachHasItsOwnCaller() throws InterruptedException {
        List<MessageExt> stored = stored(topic, MEMBERS);
        List<SpanData> spans = telemetry.await(SpanKind.PRODUCER, MEMBERS);
        assertThat(stored)
                .extracting(MessageExt::getStoreTimestamp)
                .as("one batch")
                .containsOnly(stored.get(0).getStoreTimestamp());
        for (int i = 0; i < MEMBERS; i++) {
            int caller = Integer.parseInt(Messages.bodyOf(stored.get(i)));
            Messages.assertCarries(stored.get(i), spans.get(i));
            assertThat(spans.get(i).getParentSpanContext()).isEqualTo(Telemetry.idsOf(callers.get(caller)));
            assertThat(stored.get(i).getProperty("baggage")).isEqualTo("tenant=t" + caller);
        }
    }
}
