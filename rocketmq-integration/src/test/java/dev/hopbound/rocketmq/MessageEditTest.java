package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.Hooks.SPAN;
import static dev.hopbound.rocketmq.Hooks.TOPIC;
import static dev.hopbound.rocketmq.Hooks.TRACE;
import static dev.hopbound.rocketmq.Hooks.TRACEPARENT;
import static dev.hopbound.rocketmq.Hooks.delivered;
import static dev.hopbound.rocketmq.Hooks.message;
import static dev.hopbound.rocketmq.Hooks.path;
import static dev.hopbound.rocketmq.Hooks.properties;
import static dev.hopbound.rocketmq.Hooks.repeat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.Chain;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.remoting.SendHook;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageBatch;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MessageEditTest {
    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private final Hooks hooks = telemetry.hooks(builder -> builder);

    @Test
    void oneMessageSentThreeTimesMakesThreeSiblings() {
        Message message = message(properties("traceparent", TRACEPARENT, "rpcId", path(9)));
        for (int i = 0; i < 3; i++) {
            assertThat(hooks.send(message).get("rpcId")).endsWith("00000010");
        }
        assertThat(telemetry.spans()).extracting(SpanData::getParentSpanId).containsExactly(SPAN, SPAN, SPAN);
    }

    @Test
    void aReusedMessageDoesNotCarryOneCallersBaggageToTheNext() {
        Message message = message(properties());
        try (Scope caller = Baggage.builder().put("user", "first").build().makeCurrent()) {
            assertThat(hooks.send(message)).containsEntry("baggage", "user=first");
        }
        assertThat(hooks.send(message)).doesNotContainKey("baggage");
    }

    @Test
    void whatTheApplicationChangesBetweenSendsCounts() {
        Message message = message(properties("rpcId", path(9), "mine", "1"));
        hooks.send(message);
        message.putUserProperty("rpcId", path(20));
        message.getProperties().remove("mine");
        Map<String, String> second = hooks.send(message);
        assertThat(second.get("rpcId")).endsWith("00000021");
        assertThat(second).doesNotContainKey("mine");
    }

    @Test
    void aSharedMapIsNeverChanged() {
        Map<String, String> shared =
                Collections.unmodifiableMap(properties("rpcId", path(99), "MIN_OFFSET", "0", "MAX_OFFSET", "9"));
        Message message = message(properties());
        MessageAccessor.setProperties(message, shared);
        assertThat(hooks.send(message)).containsOnlyKeys("traceparent", "tracestate", "rpcId");
    }

    @Test
    void aConsumedMessageKeepsItsBookkeeping() {
        Map<String, String> bookkeeping =
                properties("MAX_OFFSET", "9", "RETRY_TOPIC", TOPIC, "POP_CK", "0 1 2 3 0 a 0");
        MessageExt consumed = retried(bookkeeping);
        assertThat(hooks.send(consumed)).containsOnlyKeys("traceparent", "tracestate");
        assertThat(consumed.getProperties()).containsAllEntriesOf(bookkeeping);
    }

    @Test
    void whatAFailingListenerHasSetIsStillItsOwnInALocalRetry() {
        MessageExt message = delivered(properties("MIN_OFFSET", "0", "MAX_OFFSET", "9"));
        hooks.consume(() -> message.getProperties().put("RETRY_TOPIC", "parked-from") != null, message);
        // As the client does when it has tried in vain to store the retry itself.
        MessageAccessor.setOriginMessageId(message, "7F0000010000");
        message.setReconsumeTimes(1);
        hooks.consume(() -> true, message);
        assertThat(hooks.send(message))
                .containsEntry("RETRY_TOPIC", "parked-from")
                .doesNotContainKey("ORIGIN_MESSAGE_ID");
    }

    @Test
    void onlyARetryCopysWaitIsReset() {
        MessageExt consumed =
                retried(properties("MIN_OFFSET", "0", "MAX_OFFSET", "9", "RETRY_TOPIC", TOPIC, "WAIT", "false"));
        Message copy = message(consumed.getProperties());
        assertThat(hooks.send(copy)).containsEntry("WAIT", "true");

        Message onPurpose = message(consumed.getProperties());
        onPurpose.setWaitStoreMsgOK(false);
        assertThat(hooks.send(onPurpose)).containsEntry("WAIT", "false");
    }

    @Test
    void aDeliveryShedsWhatElseMadeItOversized() {
        MessageExt message = delivered(
                properties("traceparent", TRACEPARENT, "baggage", "a=1,b=" + repeat("x", 32_000), "mine", "1"));
        hooks.consume(() -> false, message);
        assertThat(message.getProperties())
                .containsEntry("traceparent", TRACEPARENT)
                .containsEntry("baggage", "a=1")
                .containsEntry("mine", "1");
    }

    @Test
    void aLocalRedeliveryKeepsTheCountOfThePathThatWasFolded() {
        MessageExt message = delivered(properties("traceparent", TRACEPARENT, "rpcId", path(500)));
        hooks.consume(() -> false, message);
        hooks.consume(() -> true, message);
        assertThat(telemetry.spans())
                .extracting(span -> span.getAttributes().get(AttributeKey.longKey("hopbound.chain.hops")))
                .containsExactly(500L, 500L);
        assertThat(message.getProperty("rpcId")).hasSize(37);
    }

    @Test
    void aMessageThatResentItselfIsRedeliveredWithItsOwnCount() {
        MessageExt message = delivered(properties("traceparent", TRACEPARENT));
        List<Integer> hops = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            hooks.consume(
                    () -> hops.add(Chain.current().getHops())
                            && hooks.send(message).isEmpty(),
                    message);
        }
        assertThat(hops).containsExactly(1, 1, 1);
    }

    @Test
    void aFieldThatTheApplicationRemovedStaysRemoved() {
        MessageExt message =
                delivered(properties("rpcId", path(500), "uberctx-token", "secret", "TraceParent", TRACEPARENT));
        hooks.consume(() -> message.getProperties().remove("uberctx-token") != null, message);
        assertThat(hooks.send(message)).containsOnlyKeys("traceparent", "tracestate", "rpcId");
        message.getProperties().clear();
        assertThat(hooks.send(message).get("traceparent")).doesNotContain(TRACE);
    }

    @Test
    void aRetriedBatchIsNoLargerThanItsFirstAttempt() {
        List<Message> members = IntStream.range(0, 1_000)
                .mapToObj(i -> new Message(TOPIC, new byte[3_000]))
                .collect(Collectors.toList());
        MessageBatch batch = MessageBatch.generateFromList(members);
        byte[] untraced = batch.encode();
        BaggageBuilder baggage = Baggage.builder();
        IntStream.range(0, 10).forEach(i -> baggage.put("k" + i, repeat("v", 200)));
        Set<Integer> sizes = new HashSet<>();
        try (Scope caller = baggage.build().makeCurrent()) {
            for (int attempt = 0; attempt < 3; attempt++) {
                batch.setBody(untraced);
                hooks.send(batch);
                sizes.add(batch.getBody().length);
            }
        }
        assertThat(sizes)
                .singleElement()
                .matches(size -> size > untraced.length && size < SendHook.DEFAULT_MAX_MESSAGE_SIZE);
    }

    @Test
    @SuppressWarnings("deprecation")
    void aProducersLowerSizeLimitIsKept() {
        DefaultMQProducer producer = new DefaultMQProducer("small");
        producer.setNamesrvAddr("127.0.0.1:1");
        producer.setMaxMessageSize(1 << 20);
        hooks.tracing.install(producer);
        SendMessageContext context = new SendMessageContext();
        context.setMessage(new Message(TOPIC, new byte[(1 << 20) - 200]));
        producer.getDefaultMQProducerImpl().executeSendMessageHookBefore(context);
        producer.getDefaultMQProducerImpl().executeSendMessageHookAfter(context);
        assertThat(context.getMessage().getProperties()).containsOnlyKeys("WAIT");
        assertThat(telemetry.spans()).hasSize(1);
    }

    @Test
    void aSqueezedChainNeverGrows() {
        for (int own = 31_300; own < 31_800; own += 7) {
            Map<String, String> sent = properties(
                    "mine",
                    repeat("x", own),
                    "uber-trace-id",
                    "a:b:0:1",
                    "baggage",
                    "a=1,b=22",
                    "rpcId",
                    "1.1",
                    "WAIT",
                    "true");
            int size = Integer.MAX_VALUE;
            for (int hop = 0; hop < 3; hop++) {
                sent = hooks.resend(sent, consumed -> consumed);
                // As brokers from 4.9 on do.
                sent.remove("WAIT");
                assertThat(PropertyBudget.sizeOf(sent)).as("with %d bytes", own).isLessThanOrEqualTo(size);
                size = PropertyBudget.sizeOf(sent);
            }
            assertThat(size).isLessThanOrEqualTo(Math.max(PropertyBudget.BUDGET, own + 6));
        }
    }

    @Test
    void theGrpcLimitsAreKept() {
        GrpcPropagation grpc = GrpcPropagation.create(telemetry.sdk);
        Context context = grpc.extract(
                properties("traceparent", TRACEPARENT, "rpcId", path(5_000), "baggage", "a=" + repeat("x", 2_000)));
        assertThat(grpc.inject(context, properties("MIN_OFFSET", "0", "MAX_OFFSET", "9")))
                .containsOnlyKeys("traceparent", "tracestate", "rpcId", "baggage");
        assertThat(grpc.inject(context, properties("mine", repeat("x", 14_000))))
                .containsOnlyKeys("mine", "traceparent", "tracestate", "rpcId");
        Map<String, String> many = new HashMap<>();
        IntStream.range(0, 126).forEach(i -> many.put("k" + i, "v"));
        assertThat(grpc.inject(context, many)).hasSize(128).containsKeys("traceparent", "tracestate");
    }

    /** Returns a message that has been delivered as the broker's retry, with strings of its own as off the wire. */
    private MessageExt retried(Map<String, String> properties) {
        MessageExt message =
                delivered(MessageDecoder.string2messageProperties(MessageDecoder.messageProperties2String(properties)));
        message.setReconsumeTimes(1);
        hooks.consume(() -> true, message);
        return message;
    }
}
