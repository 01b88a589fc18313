package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.ProcessScope;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way in which a push consumer gets a message. */
class ConsumeIT extends BrokerScenario {
    @ParameterizedTest
    @EnumSource(Listening.class)
    void theListenerRunsInAChildOfTheSend(Listening how) throws Exception {
        sendWithBaggage(tracedProducer());

        tracedConsumer(how, Seen.into(seen));

        assertListenedInAChildOfTheSend();
        assertThat(seen.first().properties.containsKey("POP_CK")).isEqualTo(how == Listening.POP);
        awaitCommitted(1);
    }

    @Test
    void anOrderlyListenerOfAPopGroupPullsAndIsTraced() throws Exception {
        Version.assume5("pop");
        sendWithBaggage(tracedProducer());
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(group);
        Pop.enable(consumer, topic, untracedProducer());

        start(consumer, Listening.ORDERLY, tracing::install, Seen.into(seen));

        assertListenedInAChildOfTheSend();
        assertThat(seen.first().properties).doesNotContainKey("POP_CK");
    }

    @ParameterizedTest
    @EnumSource(Listening.class)
    void nothingLeaksIntoTheNextMessageOnTheThread(Listening how) throws Exception {
        sendWithBaggage(tracedProducer());
        untracedProducer().send(Messages.plain(topic, "untraced"));

        tracedConsumer(how, messages -> {
            seen.add(new Seen(messages.get(0)));
            leaveAScopeOpen();
            return true;
        });

        Seen second = seen.await(2).get(1);
        assertThat(second.body).isEqualTo("untraced");
        assertThat(Baggage.fromContext(second.context).asMap()).isEmpty();
        assertThat(telemetry.await(SpanKind.CONSUMER, 2).get(1).getParentSpanContext())
                .isEqualTo(SpanContext.getInvalid());
    }

    @ParameterizedTest
    @CsvSource({
        "CONCURRENT, false, RECONSUME_LATER",
        "CONCURRENT, true, EXCEPTION",
        "ORDERLY, false, SUSPEND_CURRENT_QUEUE_A_MOMENT",
        "ORDERLY, true, EXCEPTION",
        "POP, false, RECONSUME_LATER",
        "POP, true, EXCEPTION"
    })
    void aFailureAndItsRetryAreSiblings(Listening how, boolean throwing, String errorType) throws Exception {
        sendWithBaggage(tracedProducer());

        tracedConsumer(how, messages -> {
            boolean retried = messages.get(0).getReconsumeTimes() > 0;
            if (throwing && !retried) {
                throw new IllegalStateException("the listener's own failure");
            }
            return retried;
        });

        List<SpanData> spans = telemetry.await(SpanKind.CONSUMER, 2);
        assertThat(spans)
                .extracting(SpanData::getParentSpanId)
                .containsOnly(telemetry.only(SpanKind.PRODUCER).getSpanId());
        assertThat(spans).extracting(SpanData::getName).containsOnly("process " + topic);
        assertThat(spans)
                .extracting(span -> span.getAttributes().get(Telemetry.ERROR_TYPE))
                .containsExactly(errorType, null);
    }

    @ParameterizedTest
    @EnumSource(names = {"CONCURRENT", "ORDERLY"})
    void aDeadLetterStillCarriesItsSend(Listening how) throws Exception {
        sendWithBaggage(tracedProducer());

        consumer(
                how,
                consumer -> {
                    consumer.setMaxReconsumeTimes(1);
                    tracing.install(consumer);
                },
                messages -> false);

        MessageExt deadLetter = stored("%DLQ%" + group, 1).get(0);
        Messages.assertCarries(deadLetter, telemetry.only(SpanKind.PRODUCER));
        assertThat(deadLetter.getProperty("baggage")).isEqualTo("tier=gold");
    }

    @Test
    void eachBroadcastConsumerHasItsOwnSpan() throws Exception {
        sendWithBaggage(tracedProducer());

        for (int i = 0; i < 2; i++) {
            start(
                    broadcastConsumer(),
                    Listening.CONCURRENT,
                    created -> tracing.install(apart(created)),
                    Seen.into(seen));
        }

        String send = telemetry.only(SpanKind.PRODUCER).getSpanId();
        assertThat(telemetry.await(SpanKind.CONSUMER, 2))
                .extracting(SpanData::getParentSpanId)
                .containsExactly(send, send);
    }

    @ParameterizedTest
    @EnumSource(Listening.class)
    void aListLinksToItsSendsAndEachMessageIsResentInItsOwnChain(Listening how) throws Exception {
        DefaultMQProducer producer = tracedProducer();
        String nextTopic = newTopic();
        for (int i = 0; i < 3; i++) {
            sendWithBaggage(producer);
        }
        List<MessageExt> sent = stored(topic, 3);

        consumer(how, this::installForListsOfThree, messages -> {
            for (MessageExt message : messages) {
                try (ProcessScope scope = tracing.process(group, message)) {
                    producer.send(new Message(nextTopic, message.getBody()));
                }
            }
            return true;
        });

        List<MessageExt> resent = stored(nextTopic, 3);
        List<SpanData> sends = telemetry.await(SpanKind.PRODUCER, 6);
        List<SpanData> processes = telemetry.await(SpanKind.CONSUMER, 4);
        assertThat(processes.get(0).getParentSpanContext()).isEqualTo(SpanContext.getInvalid());
        for (int i = 0; i < 3; i++) {
            String sendId = sends.get(i).getSpanId();
            assertThat(processes.get(0).getLinks().get(i).getSpanContext().getSpanId())
                    .isEqualTo(sendId);
            assertThat(processes.get(1 + i).getParentSpanId()).isEqualTo(sendId);
            assertThat(sends.get(3 + i).getParentSpanId())
                    .isEqualTo(processes.get(1 + i).getSpanId());
            Messages.assertNeverLarger(Arrays.asList(sent.get(i), resent.get(i)));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRetryThatTheClientSendsHasNothingOfAFailedResendOfTheSameObject(boolean cameTraced) throws Exception {
        (cameTraced ? tracedProducer() : untracedProducer()).send(Messages.plain(topic, "first"));
        DefaultMQProducer refused = tracedProducer();
        Mishaps.refuseFirstAttempts(refused, Integer.MAX_VALUE);

        start(
                Mishaps.consumerThatCannotSendBack(group, 0),
                Listening.CONCURRENT,
                consumer -> tracing.install(apart(consumer)),
                messages -> {
                    try (Scope scope =
                            Baggage.builder().put("tier", "gold").build().makeCurrent()) {
                        return messages.get(0).getReconsumeTimes() > 0 || refused.send(messages.get(0)) != null;
                    }
                });

        MessageExt retry = stored("%RETRY%" + group, 1).get(0);
        MessageExt original = onlyStored();
        for (String key : Arrays.asList("traceparent", "tracestate", "baggage")) {
            assertThat(retry.getProperty(key)).as(key).isEqualTo(original.getProperty(key));
        }
    }

    @Test
    void theRetryOfAMessageThatAListLeftUnacknowledgedHasNothingOfItsResend() throws Exception {
        tracedProducer().send(Arrays.asList(Messages.plain(topic, "done"), Messages.plain(topic, "left")));
        MessageExt original = stored(topic, 2).get(1);
        DefaultMQProducer refused = tracedProducer();
        Mishaps.refuseFirstAttempts(refused, Integer.MAX_VALUE);
        MessageListenerConcurrently listener = (messages, context) -> {
            if (messages.size() == 2) {
                assertThatThrownBy(() -> refused.send(messages.get(1))).isInstanceOf(Exception.class);
                context.setAckIndex(0);
            }
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        };
        DefaultMQPushConsumer consumer = apart(connect(Mishaps.consumerThatCannotSendBack(group, 0)));
        installForListsOfThree(consumer);
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(topic, "*");
        consumer.registerMessageListener(listener);

        consumer.start();
        Patience.giveTo(consumer);
        atEnd(consumer::shutdown);

        assertThat(stored("%RETRY%" + group, 1).get(0).getProperties())
                .containsEntry("traceparent", original.getProperty("traceparent"))
                .containsEntry("tracestate", original.getProperty("tracestate"));
    }

    @ParameterizedTest
    @EnumSource(Resend.class)
    void aChainInANamespaceIsNamedWithoutItAndNeverLarger(Resend resend) throws Exception {
        BROKER.createTopic("shop%" + topic, 1);
        tracing.setMode(Mode.OFF);
        tracing.setMode(topic, Mode.ENFORCE);
        DefaultMQProducer producer = producer(created -> tracing.install(inNamespace(created)));
        producer.send(Delay.LEVEL.applyTo(Messages.legacy(topic, Loop.firstBody("chain"), 40_000, true)));
        Loop loop = new Loop(producer, resend, Delay.LEVEL, 4);

        consumer(
                Listening.CONCURRENT,
                consumer -> tracing.install(inNamespace(consumer)),
                messages -> messages.get(0).getReconsumeTimes() > 0 && loop.onMessages(messages));

        Messages.assertNeverLarger(stored("shop%" + topic, 4));
        List<SpanData> spans = new ArrayList<>(telemetry.await(SpanKind.CONSUMER, 8));
        assertThat(spans)
                .extracting(span -> span.getAttributes().get(AttributeKey.stringKey("messaging.consumer.group.name")))
                .containsOnly(group);
        spans.addAll(telemetry.await(SpanKind.PRODUCER, 4));
        assertThat(spans)
                .allSatisfy(span -> assertThat(span.getAttributes().asMap())
                        .containsEntry(Telemetry.DESTINATION, topic)
                        .containsEntry(AttributeKey.stringKey("messaging.rocketmq.namespace"), "shop")
                        .containsEntry(Telemetry.CHAIN_ID, Messages.LEGACY_TRACE_ID));
    }

    @SuppressWarnings("deprecation") // The only kind of namespace that RocketMQ 4 has.
    private static <T extends ClientConfig> T inNamespace(T client) {
        apart(client).setNamespace("shop");
        return client;
    }

    private void installForListsOfThree(DefaultMQPushConsumer consumer) {
        consumer.setConsumeMessageBatchMaxSize(3);
        tracing.install(consumer);
    }

    /** The enum moved between 4.x and 5.x. */
    private DefaultMQPushConsumer broadcastConsumer() throws ReflectiveOperationException {
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(group);
        Class<?> model =
                DefaultMQPushConsumer.class.getMethod("getMessageModel").getReturnType();
        DefaultMQPushConsumer.class
                .getMethod("setMessageModel", model)
                .invoke(consumer, model.getField("BROADCASTING").get(null));
        return consumer;
    }

    @SuppressWarnings("MustBeClosedChecker")
    private static void leaveAScopeOpen() {
        Baggage.current().toBuilder().put("leaked", "yes").build().makeCurrent();
    }

    private void sendWithBaggage(DefaultMQProducer producer) throws Exception {
        try (Scope scope = Baggage.builder().put("tier", "gold").build().makeCurrent()) {
            producer.send(Messages.plain(topic, "traced"));
        }
    }

    private void assertListenedInAChildOfTheSend() throws InterruptedException {
        SpanData span = telemetry.only(SpanKind.CONSUMER);
        assertThat(span.getParentSpanId())
                .isEqualTo(telemetry.only(SpanKind.PRODUCER).getSpanId());
        assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
        assertThat(Telemetry.idsOf(seen.first().context)).isEqualTo(span.getSpanContext());
        assertThat(seen.first().baggage("tier")).isEqualTo("gold");
    }
}
