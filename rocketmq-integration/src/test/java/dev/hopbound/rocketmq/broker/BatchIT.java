package dev.hopbound.rocketmq.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;

/** Batches, which the client encodes before any hook runs. */
class BatchIT extends BrokerScenario {
    private final Context caller = telemetry.newCaller();

    @Test
    void eachMemberCarriesItsOwnSpan() throws Exception {
        DefaultMQProducer producer = tracedProducer();

        try (Scope scope = caller.makeCurrent()) {
            producer.send(three());
        }

        assertEachMemberCarriesAChildOf(Collections.nCopies(3, caller));
    }

    @Test
    void eachMemberOfAnAsyncBatchCarriesItsOwnSpan() throws Exception {
        assumeTrue(!Version.NAME.equals("4.7.0"), "RocketMQ 4.7.0 has no async batches");
        DefaultMQProducer producer = tracedProducer();
        Outcome outcome = new Outcome();

        try (Scope scope = caller.makeCurrent()) {
            producer.send(three(), outcome);
        }

        assertThat(outcome.awaitFailure()).isNull();
        assertEachMemberCarriesAChildOf(Collections.nCopies(3, caller));
    }

    @Test
    void anAsyncBatchIsStoredAsItWasWhenTheCallerRefillsItsBuffers() throws Exception {
        assumeTrue(!Version.NAME.equals("4.7.0"), "RocketMQ 4.7.0 has no async batches");
        DefaultMQProducer producer = tracedProducer();
        List<Message> reused =
                Stream.generate(() -> new Message(topic, new byte[4])).limit(10).collect(toList());
        for (int batch = 0; batch < 100; batch++) {
            for (int i = 0; i < 10; i++) {
                ByteBuffer.wrap(reused.get(i).getBody()).putInt(batch * 10 + i);
                reused.get(i).putUserProperty("number", String.valueOf(batch * 10 + i));
            }
            producer.send(reused, new Outcome());
        }

        List<MessageExt> stored = stored(topic, 1_000);
        assertThat(stored).extracting(member -> member.getProperty("number")).doesNotHaveDuplicates();
        assertThat(stored)
                .allSatisfy(member -> assertThat(member.getProperties())
                        .containsEntry(
                                "number",
                                String.valueOf(ByteBuffer.wrap(member.getBody()).getInt()))
                        .containsKey("traceparent"));
    }

    @Test
    void aBatchThatAnEarlierHookEncryptedStaysEncrypted() throws Exception {
        DefaultMQProducer producer = producer(created -> {
            Mishaps.register(created, send -> encryptMembers(send.getMessage()), send -> {});
            tracing.install(created);
        });
        producer.send(three());

        assertThat(stored(topic, 3))
                .allMatch(member -> member.getProperty("traceparent") != null)
                .extracting(Messages::bodyOf)
                .containsExactly("secret-0", "secret-1", "secret-2");
    }

    @Test
    void aBodyThatIsNoBatchReachesTheNextHookAsItIs() throws Exception {
        UnaryOperator<byte[]> flip = body -> {
            byte[] flipped = new byte[body.length];
            IntStream.range(0, body.length).forEach(i -> flipped[i] = (byte) ~body[i]);
            return flipped;
        };
        Consumer<SendMessageContext> flipping =
                send -> send.getMessage().setBody(flip.apply(send.getMessage().getBody()));
        DefaultMQProducer producer = producer(created -> {
            Mishaps.register(created, flipping, send -> {});
            tracing.install(created);
            Mishaps.register(created, flipping, send -> {});
        });
        producer.send(three());

        assertThat(stored(topic, 3)).extracting(Messages::bodyOf).containsExactly("0", "1", "2");
        assertThat(LOG.warningsAbout(topic)).singleElement().asString().contains("no batch");
    }

    @Test
    void allOfSixThousandTinyMembersAreTraced() throws Exception {
        int members = 6_000;
        // Unsampled, as the test's SDK would keep every span.
        telemetry = new Telemetry(Sampler.alwaysOff(), HopboundPropagator.create());
        DefaultMQProducer producer = producer(RocketMqTracing.create(telemetry.openTelemetry)::install);

        producer.send(
                Stream.generate(() -> Messages.plain(topic, "0")).limit(members).collect(toList()));

        assertThat(stored(topic, members).stream()
                        .filter(member -> member.getProperty("traceparent") != null)
                        .count())
                .isEqualTo(members);
    }

    @Test
    void aRetriedBatchCarriesTheSpansOfItsLastAttempt() throws Exception {
        DefaultMQProducer producer = producer(created -> {
            tracing.install(created);
            Mishaps.refuseFirstAttempts(created, 1);
        });

        try (Scope scope = caller.makeCurrent()) {
            producer.send(three());
        }

        List<SpanData> spans = telemetry.await(SpanKind.PRODUCER, 6);
        assertThat(spans).extracting(SpanData::getParentSpanContext).containsOnly(Telemetry.idsOf(caller));
        assertThat(spans.subList(0, 3)).allMatch(span -> span.getStatus().getStatusCode() == StatusCode.ERROR);
        for (int i = 0; i < 3; i++) {
            Messages.assertCarries(stored(topic, 3).get(i), spans.get(3 + i));
        }
    }

    @Test
    void aPreparedMemberWithAHugePathIsDelivered() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        List<Message> messages = withAHugeMember();

        producer.send(tracing.prepare(messages));

        List<MessageExt> stored = stored(topic, 4);
        assertThat(stored).extracting(Messages::bodyOf).containsExactly("0", "1", "2", "huge");
        Messages.assertCompacted(stored.get(3).getProperties());
        assertThat(telemetry.await(SpanKind.PRODUCER, 4).get(3).getAttributes().asMap())
                .containsEntry(AttributeKey.longKey("hopbound.path.depth"), 20_001L);
    }

    @Test
    void withoutPrepareAHugeMemberFailsBeforeAnyHook() throws Exception {
        DefaultMQProducer producer = tracedProducer();

        assertThatThrownBy(() -> producer.send(withAHugeMember()))
                .hasMessageContaining("Failed to initiate the MessageBatch");

        assertThat(telemetry.ended(SpanKind.PRODUCER)).isEmpty();
    }

    @Test
    void autoBatchKeepsEachPreparedMessagesCaller() throws Exception {
        DefaultMQProducer producer = autoBatchProducer();
        List<Message> messages = three();
        messages.set(1, Messages.legacy(topic, "1", 40_000, true));
        List<Context> callers = Arrays.asList(telemetry.newCaller(), telemetry.newCaller(), telemetry.newCaller());

        for (int i = 0; i < 3; i++) {
            Message message = messages.get(i);
            SendCallback callback = new Outcome();
            try (Scope scope = callers.get(i).makeCurrent()) {
                producer.send(tracing.prepare(message), callback);
            }
        }

        assertEachMemberCarriesAChildOf(callers);
        Messages.assertCompacted(stored(topic, 3).get(1).getProperties());
    }

    @Test
    void aSyncSendThatAutoBatchSendsAloneIsItsCallersChild() throws Exception {
        DefaultMQProducer producer = autoBatchProducer();
        producer.batchMaxDelayMs(10);

        try (Scope scope = caller.makeCurrent()) {
            producer.send(tracing.prepare(Messages.plain(topic, "0")));
        }

        assertEachMemberCarriesAChildOf(Collections.singletonList(caller));
    }

    /** It sends when it holds three one-byte bodies. */
    private DefaultMQProducer autoBatchProducer() throws MQClientException {
        Version.assume5("autoBatch");
        return producer(producer -> {
            apart(producer).setAutoBatch(true);
            producer.batchMaxBytes(2);
            producer.batchMaxDelayMs(20_000);
            tracing.install(producer);
        });
    }

    private static void encryptMembers(Message batch) {
        try {
            List<Message> members = MessageDecoder.decodeMessages(ByteBuffer.wrap(batch.getBody()));
            members.forEach(member -> member.setBody(("secret-" + Messages.bodyOf(member)).getBytes(UTF_8)));
            batch.setBody(MessageDecoder.encodeMessages(members));
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private List<Message> three() {
        return IntStream.range(0, 3)
                .mapToObj(i -> Messages.plain(topic, String.valueOf(i)))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private List<Message> withAHugeMember() {
        List<Message> messages = three();
        messages.add(Messages.legacy(topic, "huge", 40_000, true));
        return messages;
    }

    private void assertEachMemberCarriesAChildOf(List<Context> callers) throws InterruptedException {
        List<MessageExt> stored = stored(topic, callers.size());
        List<SpanData> spans = telemetry.await(SpanKind.PRODUCER, callers.size());
        assertThat(spans).hasSameSizeAs(callers);
        for (int i = 0; i < callers.size(); i++) {
            assertThat(Messages.bodyOf(stored.get(i))).isEqualTo(String.valueOf(i));
            assertThat(spans.get(i).getParentSpanContext()).isEqualTo(Telemetry.idsOf(callers.get(i)));
            assertThat(spans.get(i).getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
            Messages.assertCarries(stored.get(i), spans.get(i));
        }
    }
}
