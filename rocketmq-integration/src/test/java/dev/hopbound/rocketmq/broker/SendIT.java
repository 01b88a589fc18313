package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.exception.RemotingTooMuchRequestException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way to send one message: its span has the caller as parent and the real outcome, and the message carries it. */
class SendIT extends BrokerScenario {
    private final Context caller =
            telemetry.newCaller().with(Baggage.builder().put("tier", "gold").build());

    enum Way {
        SYNC,
        SYNC_TO_A_QUEUE,
        SYNC_BY_SELECTOR,
        ASYNC,
        ASYNC_TO_A_QUEUE,
        ASYNC_BY_SELECTOR,
        ONEWAY,
        ONEWAY_BY_SELECTOR
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void aSendIsTheCallersChild(Way way) throws Exception {
        assertThat(send(tracedProducer(), way, Messages.plain(topic, "hello"))).isNull();

        assertSentByTheCaller();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "ONEWAY.*")
    void aRefusedSendHasOneSpanWithTheError(Way way) throws Exception {
        assertThat(send(tracedProducer(), way, Messages.padded(topic, 33_000))).hasStackTraceContaining("CODE: 13");

        assertFailedWith(telemetry.only(SpanKind.PRODUCER), MQBrokerException.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNC", "ASYNC", "ONEWAY"})
    void aPathTooLongToSendIsCompacted(Way way) throws Exception {
        assertThat(send(tracedProducer(), way, Messages.legacy(topic, "hello", 40_000, true)))
                .isNull();

        Messages.assertCompacted(onlyStored().getProperties());
    }

    @ParameterizedTest
    @EnumSource(names = {"LEVEL", "TIMER"})
    void aDelayedMessageArrivesWithItsContext(Delay delay) throws Exception {
        delay.assumeSupported();

        send(tracedProducer(), Way.SYNC, delay.applyTo(Messages.plain(topic, "later")));

        assertSentByTheCaller();
    }

    @Test
    void aCompressedAsyncMessageCarriesItsContext() throws Exception {
        String body = Messages.repeat("large ", 10_000);

        send(tracedProducer(), Way.ASYNC, Messages.plain(topic, body));
        tracedConsumer(Listening.CONCURRENT, Seen.into(seen));

        assertSentByTheCaller();
        assertThat(seen.first().body).isEqualTo(body);
    }

    @Test
    void anAsyncSendOnTheUsersExecutorIsTheCallersChild() throws Exception {
        AtomicInteger threads = new AtomicInteger();
        ExecutorService executor = Executors.newSingleThreadExecutor(
                task -> new Thread(task, "users-sender-" + threads.incrementAndGet()));
        atEnd(executor::shutdown);
        DefaultMQProducer producer = producer(created -> {
            created.setAsyncSenderExecutor(executor);
            tracing.install(created);
        });

        send(producer, Way.ASYNC, Messages.plain(topic, "hello"));

        assertSentByTheCaller();
        assertThat(threads).hasValue(1);
    }

    @Test
    void anExecutorSetAfterInstallCostsTheFirstSendItsCallerAndAWarning() throws Exception {
        ExecutorService executor = Executors.newSingleThreadExecutor();
        atEnd(executor::shutdown);
        DefaultMQProducer producer = tracedProducer();
        producer.setAsyncSenderExecutor(executor);

        send(producer, Way.ASYNC, Messages.plain(topic, "first"));
        send(producer, Way.ASYNC, Messages.plain(topic, "second"));

        assertThat(telemetry.await(SpanKind.PRODUCER, 2))
                .extracting(SpanData::getParentSpanContext)
                .containsExactly(SpanContext.getInvalid(), Telemetry.idsOf(caller));
        assertThat(LOG.warningsAbout("setAsyncSenderExecutor")).hasSize(1);
    }

    @Test
    void eachAttemptOfASyncSendHasItsOwnSpanUnderTheCaller() throws Exception {
        DefaultMQProducer producer = producer(created -> {
            tracing.install(created);
            Mishaps.refuseFirstAttempts(created, 2);
        });

        assertThat(send(producer, Way.SYNC, Messages.legacy(topic, "hello", 1_000, true)))
                .isNull();

        List<SpanData> attempts = telemetry.await(SpanKind.PRODUCER, 3);
        assertThat(attempts).hasSize(3);
        assertFailedWith(attempts.get(0), MQBrokerException.class);
        assertFailedWith(attempts.get(1), MQBrokerException.class);
        assertSucceeded(attempts.get(2));
        assertThat(attempts.stream().map(span -> span.getAttributes().get(AttributeKey.longKey("hopbound.chain.hops"))))
                .as("a failed attempt is no hop")
                .containsOnly(attempts.get(0).getAttributes().get(AttributeKey.longKey("hopbound.chain.hops")));
    }

    @Test
    void aSendThatTimesOutBeforeTheNetworkEndsWithThatError() throws Exception {
        DefaultMQProducer producer = producer(created -> {
            tracing.install(created);
            Mishaps.stall(created, 1_100);
        });
        MessageQueue queue = producer.fetchPublishMessageQueues(topic).get(0);

        try (Scope scope = caller.makeCurrent()) {
            assertThatThrownBy(() -> producer.send(Messages.plain(topic, "late"), queue, 1_000))
                    .isInstanceOf(RemotingTooMuchRequestException.class);
        }

        assertFailedWith(telemetry.only(SpanKind.PRODUCER), RemotingTooMuchRequestException.class);
    }

    @Test
    void withNoCallerTheMessagesOwnContextIsTheParent() throws Exception {
        tracedProducer().send(Messages.legacy(topic, "forwarded", 1_000, true));

        SpanData span = telemetry.only(SpanKind.PRODUCER);
        assertThat(span.getAttributes().get(Telemetry.CHAIN_ID)).isEqualTo(Messages.LEGACY_TRACE_ID);
        Messages.assertCarries(onlyStored(), span);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneMessageSentThreeTimesMakesThreeSiblings(boolean hasCaller) throws Exception {
        DefaultMQProducer producer = tracedProducer();
        Context parent = hasCaller ? caller : Context.root();
        Message message = Messages.plain(topic, "again");

        try (Scope scope = parent.makeCurrent()) {
            for (int i = 0; i < 3; i++) {
                producer.send(message);
            }
        }

        List<SpanData> spans = telemetry.await(SpanKind.PRODUCER, 3);
        List<MessageExt> stored = stored(topic, 3);
        assertThat(spans).extracting(SpanData::getParentSpanContext).containsOnly(Telemetry.idsOf(parent));
        for (int i = 0; i < 3; i++) {
            Messages.assertCarries(stored.get(i), spans.get(i));
        }
        Messages.assertNeverLarger(stored);
    }

    @Test
    void oneMessageSentAsynchronouslyFromEightThreadsNeverFails() throws Exception {
        int threads = 8;
        int sendsEach = 50;
        ExecutorService callers = Executors.newFixedThreadPool(threads);
        ExecutorService senders = Executors.newFixedThreadPool(threads);
        atEnd(callers::shutdown);
        atEnd(senders::shutdown);
        DefaultMQProducer producer = producer(created -> {
            created.setAsyncSenderExecutor(senders);
            tracing.install(created);
        });
        Message message = Messages.legacy(topic, "shared", 1_000, true);
        // The client adds the message's id on the first send, which is a race with or without tracing.
        producer.send(message);
        Callable<Throwable> sendOnce = () -> send(producer, Way.ASYNC, message);

        for (Future<Throwable> failure : callers.invokeAll(Collections.nCopies(threads * sendsEach, sendOnce))) {
            assertThat(failure.get()).isNull();
        }

        int sends = threads * sendsEach + 1;
        assertThat(telemetry.await(SpanKind.PRODUCER, sends)).hasSize(sends);
        assertThat(stored(topic, sends)).hasSize(sends).allSatisfy(stored -> {
            Messages.assertCompacted(stored.getProperties());
            assertThat(stored.getProperties()).containsKey("traceparent").containsEntry("reqId", Messages.REQUEST_ID);
        });
    }

    /** Returns what the send failed with, or null. */
    private Throwable send(DefaultMQProducer producer, Way way, Message message) throws Exception {
        Outcome outcome = new Outcome();
        MessageQueue queue = producer.fetchPublishMessageQueues(topic).get(0);
        try (Scope scope = caller.makeCurrent()) {
            switch (way) {
                case SYNC:
                    outcome.onSuccess(producer.send(message));
                    break;
                case SYNC_TO_A_QUEUE:
                    outcome.onSuccess(producer.send(message, queue));
                    break;
                case SYNC_BY_SELECTOR:
                    outcome.onSuccess(producer.send(message, (queues, sent, key) -> queues.get(0), "key"));
                    break;
                case ASYNC:
                    producer.send(message, outcome);
                    break;
                case ASYNC_TO_A_QUEUE:
                    producer.send(message, queue, outcome);
                    break;
                case ASYNC_BY_SELECTOR:
                    producer.send(message, (queues, sent, key) -> queues.get(0), "key", outcome);
                    break;
                case ONEWAY:
                    producer.sendOneway(message);
                    return null;
                case ONEWAY_BY_SELECTOR:
                    producer.sendOneway(message, (queues, sent, key) -> queues.get(0), "key");
                    return null;
            }
            assertThat(Context.current()).isSameAs(caller);
        } catch (MQBrokerException | MQClientException e) {
            return e;
        }
        return outcome.awaitFailure();
    }

    private void assertSentByTheCaller() throws InterruptedException {
        assertSucceeded(telemetry.only(SpanKind.PRODUCER));
    }

    private void assertSucceeded(SpanData span) throws InterruptedException {
        MessageExt stored = onlyStored();
        assertThat(span.getName()).isEqualTo("send " + topic);
        assertThat(span.getParentSpanContext()).isEqualTo(Telemetry.idsOf(caller));
        assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
        assertThat(span.getAttributes().get(AttributeKey.stringKey("messaging.message.id")))
                .isEqualTo(stored.getProperty("UNIQ_KEY"));
        Messages.assertCarries(stored, span);
        assertThat(stored.getProperty("baggage")).contains("tier=gold");
    }

    private void assertFailedWith(SpanData span, Class<? extends Exception> error) {
        assertThat(span.getParentSpanContext()).isEqualTo(Telemetry.idsOf(caller));
        assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
        assertThat(span.getAttributes().get(Telemetry.ERROR_TYPE)).isEqualTo(error.getName());
    }
}
