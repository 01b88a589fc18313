package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.ProcessScope;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.PullCallback;
import org.apache.rocketmq.client.consumer.PullResult;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Pull consumers with no call but {@code install}. */
@SuppressWarnings("deprecation") // The older pull consumer is still in use.
class HookedPullIT extends BrokerScenario {
    private static final int SENDS = 4;

    enum Way {
        POLL,
        PULL,
        PULL_WITH_A_CALLBACK
    }

    /** What a resend has of the pulled message. */
    enum Part {
        MESSAGE,
        PROPERTIES,
        BODY;

        Message of(MessageExt pulled) {
            return this == MESSAGE
                    ? Resend.CONSUMED_MESSAGE.of(pulled, pulled.getBody().clone())
                    : this == PROPERTIES
                            ? Resend.COPIED_PROPERTIES.of(
                                    pulled, pulled.getBody().clone())
                            : Resend.NEW_MESSAGE.of(pulled, pulled.getBody());
        }
    }

    static Stream<Arguments> loops() {
        return Stream.of(
                arguments(Way.POLL, Part.MESSAGE),
                arguments(Way.POLL, Part.PROPERTIES),
                arguments(Way.POLL, Part.BODY),
                arguments(Way.PULL, Part.PROPERTIES),
                arguments(Way.PULL_WITH_A_CALLBACK, Part.BODY));
    }

    @ParameterizedTest
    @MethodSource("loops")
    void aChainAtTheLimitIsRescuedAndGoesOn(Way way, Part part) throws Exception {
        storeAtTheLimit("chain");
        int levels = onlyStored().getProperty(Messages.RPC_ID).length() / 2 + 1;
        DefaultMQProducer producer = tracedProducer();
        Callable<List<MessageExt>> consumer = consumer(way, group, true);

        for (int i = 1; i < SENDS; i++) {
            MessageExt pulled = consumer.call().get(0);
            assertThat(Context.current()).isSameAs(Context.root());
            assertThat(PropertyBudget.sizeOf(pulled.getProperties())).isLessThan(1_024);
            producer.send(part.of(pulled));
        }

        List<MessageExt> stored = stored(topic, SENDS);
        List<SpanData> receipts = telemetry.await(SpanKind.CONSUMER, SENDS - 1);
        List<SpanData> sends = telemetry.await(SpanKind.PRODUCER, SENDS - 1);
        Messages.assertNeverLarger(stored);
        assertThat(receipts).extracting(SpanData::getName).containsOnly("receive " + topic);
        for (int i = 1; i < SENDS; i++) {
            assertCarries(part, stored.get(i), levels + i);
            assertThat(sends.get(i - 1).getParentSpanId())
                    .isEqualTo(receipts.get(i - 1).getSpanId());
        }
        assertThat(receipts.get(1).getParentSpanId()).isEqualTo(sends.get(0).getSpanId());
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void theApplicationGetsWhatItWouldWithoutHopbound(Way way) throws Exception {
        Message message = Messages.plain(topic, "hello");
        message.putUserProperty("city", "上海");
        tracedProducer().send(message);

        List<MessageExt> untraced = consumer(way, uniqueName("twin"), false).call();
        List<MessageExt> traced = consumer(way, group, true).call();

        assertThat((Object) traced).hasSameClassAs(untraced);
        assertThat(traced).hasSize(1);
        assertThat(traced.get(0))
                .hasSameClassAs(untraced.get(0))
                .hasToString(untraced.get(0).toString());
        assertThat((Object) traced.get(0).getProperties())
                .hasSameClassAs(untraced.get(0).getProperties());
    }

    @Test
    void eachOfAListKeepsItsOwnChainOnAnotherThreadAndAnUnrelatedSendGetsNone() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        for (String tenant : Arrays.asList("a", "b")) {
            Message message = Messages.plain(topic, tenant);
            message.putUserProperty("baggage", "tenant=" + tenant);
            producer.send(message);
        }
        stored(topic, 2);
        String out = newTopic();

        List<MessageExt> pulled = consumer(Way.PULL, group, true).call();
        producer.send(Messages.plain(out, "unrelated"));
        Outcome outcome = new Outcome();
        producer.send(Arrays.asList(
                new Message(out, pulled.get(1).getBody()),
                new Message(out, pulled.get(0).getBody())));
        producer.send(new Message(out, pulled.get(1).getBody()), outcome);

        assertThat(outcome.awaitFailure()).isNull();
        List<MessageExt> sent = stored(out, 4);
        assertThat(sent).allMatch(message -> message.getProperty("baggage") == null);
        assertThat(chainOf(sent.get(0))).isNotIn(chainOf(pulled.get(0)), chainOf(pulled.get(1)));
        assertThat(sent.subList(1, 4))
                .extracting(HookedPullIT::chainOf)
                .containsExactly(chainOf(pulled.get(1)), chainOf(pulled.get(0)), chainOf(pulled.get(1)));
    }

    @Test
    void aBodyThatWasKeptBringsNoLoadTestMarkAndStaysOutOfAnotherChain() throws Exception {
        Message marked = Messages.legacy(topic, "cached", 98, true);
        marked.putUserProperty("p-pradar-cluster-test", "1");
        untracedProducer().send(marked);
        DefaultMQProducer producer = tracedProducer();
        producer.send(Messages.plain(topic, "other"));
        stored(topic, 2);
        List<MessageExt> pulled = consumer(Way.PULL, group, true).call();
        String out = newTopic();

        producer.send(new Message(out, pulled.get(0).getBody()));
        try (ProcessScope scope = tracing.process(group, pulled.get(1))) {
            producer.send(new Message(out, pulled.get(0).getBody()));
        }

        List<MessageExt> sent = stored(out, 2);
        assertThat(sent)
                .allSatisfy(message -> assertThat(message.getProperties())
                        .doesNotContainKeys("p-pradar-cluster-test", "baggage", "reqId", "uberctx-us_app"));
        assertThat(sent.get(1).getProperty("tracestate")).contains("-00000002-", chainOf(pulled.get(1)));
    }

    /** As in a scheduled method that has a span. */
    @ParameterizedTest
    @EnumSource(Part.class)
    void underTheApplicationsSpanAResendJoinsThatTraceAndKeepsItsChain(Part part) throws Exception {
        untracedProducer().send(Messages.legacy(topic, "chain", 98, true));
        DefaultMQProducer producer = tracedProducer();
        Context job = telemetry.newCaller();

        try (Scope scope = job.makeCurrent()) {
            producer.send(part.of(consumer(Way.PULL, group, true).call().get(0)));
            assertThat(Context.current()).isSameAs(job);
        }

        assertCarries(part, stored(topic, 2).get(1), 51);
        assertThat(telemetry.only(SpanKind.PRODUCER).getParentSpanContext()).isEqualTo(Telemetry.idsOf(job));
    }

    @Test
    void soDoesTheBodyOfAMessageThatHasOnlyTheW3cFields() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        producer.send(Messages.plain(topic, "chain"));
        MessageExt pulled = consumer(Way.PULL, group, true).call().get(0);

        try (Scope scope = telemetry.newCaller().makeCurrent()) {
            producer.send(Part.BODY.of(pulled));
        }

        String chain = pulled.getProperty("traceparent").substring(3, 35);
        assertThat(stored(topic, 2).get(1).getProperty("tracestate")).contains("-00000002-", chain);
    }

    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void theCallersBaggageOutranksThatOfACopyAndLeavesItsParentAlone(boolean underASpan, boolean async)
            throws Exception {
        DefaultMQProducer producer = tracedProducer();
        Message first = Messages.plain(topic, "chain");
        first.putUserProperty("baggage", "tenant=a,who=first");
        producer.send(first);
        Message copy = Part.PROPERTIES.of(consumer(Way.PULL, group, true).call().get(0));
        Context caller = (underASpan ? telemetry.newCaller() : Context.root())
                .with(Baggage.builder().put("who", "caller").build());

        try (Scope scope = caller.makeCurrent()) {
            if (async) {
                producer.send(copy, new Outcome());
            } else {
                producer.send(copy);
            }
        }

        assertThat(stored(topic, 2).get(1).getProperty("baggage")).isEqualTo("tenant=a,who=caller");
        assertThat(telemetry.await(SpanKind.PRODUCER, 2))
                .extracting(SpanData::getParentSpanId)
                .contains(
                        underASpan
                                ? Telemetry.idsOf(caller).getSpanId()
                                : telemetry.only(SpanKind.CONSUMER).getSpanId());
    }

    @Test
    void theLegacyFieldsOfOnePulledMessageGetNothingOfAnotherThatIsBeingProcessed() throws Exception {
        Message other = Messages.plain(topic, "other");
        other.putUserProperty("baggage", "tenant=b");
        untracedProducer().send(Messages.legacy(topic, "chain", 98, true));
        tracedProducer().send(other);
        stored(topic, 2);
        List<MessageExt> pulled = consumer(Way.PULL, group, true).call();
        Message copy = Messages.plain(topic, "copy");
        for (String key : Arrays.asList("uber-trace-id", "uberctx-us_app", "reqId", Messages.RPC_ID)) {
            copy.putUserProperty(key, pulled.get(0).getProperty(key));
        }

        try (ProcessScope scope = tracing.process(group, pulled.get(1))) {
            tracedProducer().send(copy);
        }

        MessageExt sent = stored(topic, 3).get(2);
        assertCarries(sent, 51);
        assertThat(sent.getProperty("baggage")).doesNotContain("tenant");
    }

    @Test
    void processGoesOnUnderTheReceiptAlsoAtTheDepthCap() throws Exception {
        untracedProducer().send(Messages.legacy(topic, "chain", 998, true));
        DefaultMQProducer producer = tracedProducer();

        try (ProcessScope scope =
                tracing.process(group, consumer(Way.PULL, group, true).call().get(0))) {
            producer.send(Messages.plain(topic, "new"));
        }

        List<SpanData> spans = telemetry.await(SpanKind.CONSUMER, 2);
        assertThat(spans).extracting(SpanData::getName).containsExactly("receive " + topic, "process " + topic);
        assertThat(spans).extracting(span -> span.getLinks().size()).containsExactly(1, 0);
        assertThat(spans.get(1).getParentSpanId()).isEqualTo(spans.get(0).getSpanId());
        assertThat(telemetry.only(SpanKind.PRODUCER).getParentSpanId())
                .isEqualTo(spans.get(1).getSpanId());
        assertCarries(stored(topic, 2).get(1), 501);
    }

    @Test
    void aMessageAtTheLimitCanBeSentBack() throws Exception {
        storeAtTheLimit("stuck");
        String retries = "%RETRY%" + group;
        BROKER.createTopic(retries, 1);
        org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer = pullConsumer(group, true);

        consumer.sendMessageBack(
                consumer.pull(queueOf(consumer), "*", 0, 1).getMsgFoundList().get(0), 1);

        Messages.assertCompacted(stored(retries, 1).get(0).getProperties());
    }

    @Test
    void nothingOfAPulledMessageIsKept() throws Exception {
        tracedProducer().send(Messages.legacy(topic, "chain", 98, true));
        List<WeakReference<Object>> parts =
                partsOf(consumer(Way.PULL, group, true).call().get(0));

        Wait.until("the message to be collected", () -> {
            System.gc();
            return parts.stream().allMatch(part -> part.get() == null);
        });
    }

    private static List<WeakReference<Object>> partsOf(MessageExt message) {
        return Stream.<Object>of(
                        message, message.getBody(), message.getProperty("traceparent"), message.getProperty("reqId"))
                .map(WeakReference::new)
                .collect(Collectors.toList());
    }

    private static String chainOf(MessageExt message) {
        return message.getProperty("tracestate").split("-", -1)[3];
    }

    private static void assertCarries(Part part, MessageExt message, int hops) {
        if (part != Part.BODY) {
            assertCarries(message, hops);
            return;
        }
        assertThat(message.getProperty("tracestate"))
                .contains(String.format(Locale.ROOT, "-%08d-", hops), Messages.LEGACY_TRACE_ID);
        assertThat(message.getProperties()).doesNotContainKeys("baggage", "uberctx-us_app", "reqId");
    }

    private static void assertCarries(MessageExt message, int hops) {
        Messages.assertCompacted(message.getProperties());
        assertThat(message.getProperty("tracestate"))
                .contains(String.format(Locale.ROOT, "-%08d-", hops), Messages.LEGACY_TRACE_ID);
        assertThat(message.getProperty("uberctx-us_app")).isEqualTo("AlertService");
    }

    /** Returns a way to wait for the next messages. The lite consumer gets its hook after its start. */
    private Callable<List<MessageExt>> consumer(Way way, String name, boolean hooked) throws Exception {
        if (way == Way.POLL) {
            DefaultLitePullConsumer consumer = litePullConsumer(name, topic);
            if (hooked) {
                tracing.install(consumer);
            }
            return () -> {
                AtomicReference<List<MessageExt>> polled = new AtomicReference<>();
                Wait.until("a message", () -> {
                    polled.set(consumer.poll(100));
                    return !polled.get().isEmpty();
                });
                return polled.get();
            };
        }
        org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer = pullConsumer(name, hooked);
        MessageQueue queue = queueOf(consumer);
        AtomicInteger offset = new AtomicInteger();
        return () -> {
            int next = offset.getAndIncrement();
            stored(topic, next + 1);
            return (way == Way.PULL ? consumer.pull(queue, "*", next, 8) : pullWithACallback(consumer, queue, next))
                    .getMsgFoundList();
        };
    }

    private org.apache.rocketmq.client.consumer.DefaultMQPullConsumer pullConsumer(String name, boolean hooked)
            throws Exception {
        org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer =
                BROKER.connect(new org.apache.rocketmq.client.consumer.DefaultMQPullConsumer(name));
        consumer.setConsumerPullTimeoutMillis(40_000);
        if (hooked) {
            tracing.install(consumer);
        }
        consumer.start();
        Patience.giveTo(consumer);
        atEnd(consumer::shutdown);
        return consumer;
    }

    private MessageQueue queueOf(org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer) throws Exception {
        return consumer.fetchSubscribeMessageQueues(topic).iterator().next();
    }

    private static PullResult pullWithACallback(
            org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer, MessageQueue queue, int offset)
            throws Exception {
        CompletableFuture<PullResult> result = new CompletableFuture<>();
        consumer.pull(queue, "*", offset, 8, new PullCallback() {
            @Override
            public void onSuccess(PullResult pulled) {
                result.complete(pulled);
            }

            @Override
            public void onException(Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
        return result.get();
    }
}
