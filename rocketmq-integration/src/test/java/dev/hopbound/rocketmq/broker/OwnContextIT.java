package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.rocketmq.ProcessScope;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.Scope;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.impl.consumer.DefaultMQPushConsumerImpl;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hopbound adds to a thread's context, and leaves the thread as it found it. */
@SuppressWarnings("deprecation") // There is no other way to the hooks.
class OwnContextIT extends BrokerScenario {
    private static final ContextKey<String> TENANT = ContextKey.named("tenant");

    @ParameterizedTest
    @CsvSource({
        "CONCURRENT, earlier",
        "CONCURRENT, later",
        "CONCURRENT, earlier than bare",
        "ORDERLY, earlier",
        "ORDERLY, later",
        "POP, earlier",
        "POP, later"
    })
    void anotherHooksKeyReachesTheListenerAndNotTheNextMessage(Listening how, String order) throws Exception {
        Inbox<Context> found = new Inbox<>();
        Inbox<String> keyInAfterHook = new Inbox<>();
        sendAs("a", Messages.plain(topic, "1"));
        sendAs("b", Messages.plain(topic, "2"));
        consumer(
                how,
                consumer -> {
                    DefaultMQPushConsumerImpl client = consumer.getDefaultMQPushConsumerImpl();
                    client.registerConsumeMessageHook(hook(context -> found.add(Context.current()), context -> {}));
                    if (order.equals("later")) {
                        tracing.install(consumer);
                    }
                    client.registerConsumeMessageHook(tenantHook(keyInAfterHook));
                    if (order.equals("earlier")) {
                        tracing.install(consumer);
                    } else if (order.equals("earlier than bare")) {
                        client.registerConsumeMessageHook(tracing.consumeHook());
                    }
                },
                Seen.into(seen));

        assertThat(seen.await(2))
                .extracting(each -> each.context.get(TENANT) + " " + each.baggage("user"))
                .containsExactly("of 1 a", "of 2 b");
        assertThat(keyInAfterHook.await(2)).containsExactly("of 1", "of 2");
        assertThat(found.all()).containsExactly(Context.root(), Context.root());
    }

    @Test
    void processKeepsItsCallersKeysAndBaggage() throws Exception {
        sendAs("a", Messages.plain(topic, "1"));
        Context caller = Context.root()
                .with(TENANT, "mine")
                .with(Baggage.builder().put("lane", "blue").build());
        try (Scope scope = caller.makeCurrent()) {
            try (ProcessScope process = tracing.process(group, onlyStored())) {
                assertThat(Context.current().get(TENANT)).isEqualTo("mine");
                assertThat(Baggage.current().asMap()).containsOnlyKeys("lane", "user");
            }
            assertThat(Context.current()).isSameAs(caller);
        }
    }

    @Test
    void aListenerThatAcknowledgesNothingHasFailed() throws Exception {
        sendAs("a", Messages.plain(topic, "1"));
        DefaultMQPushConsumer consumer = connect(new DefaultMQPushConsumer(group));
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(topic, "*");
        tracing.install(consumer);
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            context.setDelayLevelWhenNextConsume(1);
            if (messages.get(0).getReconsumeTimes() == 0) {
                context.setAckIndex(-1);
            }
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        consumer.start();
        atEnd(consumer::shutdown);

        assertThat(telemetry.await(SpanKind.CONSUMER, 2))
                .extracting(span -> span.getAttributes().get(Telemetry.ERROR_TYPE))
                .containsExactly("RECONSUME_LATER", null);
    }

    private void sendAs(String user, Message message) throws Exception {
        try (Scope scope = Baggage.builder().put("user", user).build().makeCurrent()) {
            tracedProducer().send(message);
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // The after-hook does that.
    private static ConsumeMessageHook tenantHook(Inbox<String> keyInAfterHook) {
        AtomicReference<Scope> open = new AtomicReference<>();
        return hook(
                context -> open.set(Context.current()
                        .with(
                                TENANT,
                                "of " + Messages.bodyOf(context.getMsgList().get(0)))
                        .makeCurrent()),
                context -> {
                    keyInAfterHook.add(String.valueOf(Context.current().get(TENANT)));
                    open.get().close();
                });
    }

    private static ConsumeMessageHook hook(
            Consumer<ConsumeMessageContext> before, Consumer<ConsumeMessageContext> after) {
        return new ConsumeMessageHook() {
            @Override
            public String hookName() {
                return "Own";
            }

            @Override
            public void consumeMessageBefore(ConsumeMessageContext context) {
                before.accept(context);
            }

            @Override
            public void consumeMessageAfter(ConsumeMessageContext context) {
                after.accept(context);
            }
        };
    }
}
