package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.Wiring.STARTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.Chain;
import dev.hopbound.spring.RocketMqTracingCustomizer;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyContext;
import org.apache.rocketmq.client.consumer.listener.MessageListener;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.spring.annotation.ConsumeMode;
import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;
import org.apache.rocketmq.spring.core.RocketMQListener;
import org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer;
import org.apache.rocketmq.spring.support.RocketMQMessageConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

@SuppressWarnings("deprecation")
class ListenerWiringTest {
    private static final String FAILING_PATH = "1.1";

    @RegisterExtension
    static final OpenTelemetryExtension otel = OpenTelemetryExtension.create();

    private final List<Integer> hops = new ArrayList<>();

    @Test
    void aListenerRunsUnderItsMessagesChain() {
        withContainer(ConsumeMode.CONCURRENTLY).run(context -> {
            deliver(context, "1.1.1.1");

            assertThat(hops).containsExactly(4);
        });
    }

    @ParameterizedTest
    @CsvSource({"CONCURRENTLY, CONSUME_SUCCESS, RECONSUME_LATER", "ORDERLY, SUCCESS, SUSPEND_CURRENT_QUEUE_A_MOMENT"})
    void eachMessageOfAListHasItsOwnChainUntilOneFails(ConsumeMode mode, String success, String failure) {
        withContainer(mode).run(context -> {
            assertThat(deliver(context, "1.1.1", "1.1.1.1.1")).isEqualTo(success);
            assertThat(deliver(context, FAILING_PATH, "1.1.1.1")).isEqualTo(failure);

            assertThat(hops).containsExactly(3, 5, 2);
        });
    }

    @ParameterizedTest
    @CsvSource({"CONCURRENTLY, RECONSUME_LATER", "ORDERLY, SUSPEND_CURRENT_QUEUE_A_MOMENT"})
    void theSpanOfTheMessageThatFailsInAListHasTheError(ConsumeMode mode, String failure) {
        withContainer(mode)
                .withBean(OpenTelemetry.class, otel::getOpenTelemetry, bean -> bean.setDestroyMethodName(""))
                .run(context -> {
                    deliver(context, "1.1.1", FAILING_PATH);

                    assertThat(otel.getSpans().subList(0, 2))
                            .extracting(span -> span.getAttributes().get(AttributeKey.stringKey("error.type")))
                            .containsExactly(null, failure);
                });
    }

    @Test
    void aCustomizerSetsTheHopListener() {
        List<Integer> reported = new ArrayList<>();
        RocketMqTracingCustomizer customizer =
                builder -> builder.setHopListener(3, (message, chain) -> reported.add(chain.getHops()));
        withContainer(ConsumeMode.CONCURRENTLY)
                .withBean(RocketMqTracingCustomizer.class, () -> customizer)
                .run(context -> {
                    deliver(context, "1.1.1", "1.1.1.1.1");

                    assertThat(reported).containsExactly(5);
                });
    }

    @Test
    void aPushConsumerBeanGetsTheHook() {
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer("readers");
        STARTER.withBean(DefaultMQPushConsumer.class, () -> consumer)
                .run(context -> assertThat(
                                consumer.getDefaultMQPushConsumerImpl().hasHook())
                        .isTrue());
    }

    private ApplicationContextRunner withContainer(ConsumeMode mode) {
        DefaultRocketMQListenerContainer container = new DefaultRocketMQListenerContainer() {
            @Override
            public void start() {}
        };
        Class<?> annotated = mode == ConsumeMode.ORDERLY ? Orderly.class : Recorder.class;
        container.setRocketMQMessageListener(annotated.getAnnotation(RocketMQMessageListener.class));
        container.setRocketMQListener(new Recorder());
        container.setMessageConverter(new RocketMQMessageConverter().getMessageConverter());
        container.setName("container");
        container.setNameServer("127.0.0.1:0");
        container.setConsumerGroup("readers");
        container.setTopic("orders");
        return STARTER.withBean("container", DefaultRocketMQListenerContainer.class, () -> container);
    }

    /** Calls the hooks and the listener as the client does, and returns the listener's answer. */
    private static String deliver(ApplicationContext context, String... paths) {
        List<MessageExt> messages = new ArrayList<>();
        Arrays.stream(paths).forEach(path -> messages.add(message(path)));
        DefaultMQPushConsumer consumer =
                context.getBean(DefaultRocketMQListenerContainer.class).getConsumer();
        ConsumeMessageContext delivery = new ConsumeMessageContext();
        delivery.setConsumerGroup(consumer.getConsumerGroup());
        delivery.setMsgList(Collections.unmodifiableList(messages));
        MessageListener listener = consumer.getMessageListener();
        MessageQueue queue = new MessageQueue();

        consumer.getDefaultMQPushConsumerImpl().executeHookBefore(delivery);
        Enum<?> status = listener instanceof MessageListenerOrderly
                ? ((MessageListenerOrderly) listener).consumeMessage(messages, new ConsumeOrderlyContext(queue))
                : ((MessageListenerConcurrently) listener)
                        .consumeMessage(messages, new ConsumeConcurrentlyContext(queue));
        consumer.getDefaultMQPushConsumerImpl().executeHookAfter(delivery);
        return status.name();
    }

    private static MessageExt message(String path) {
        MessageExt message = new MessageExt();
        message.setTopic("orders");
        message.setFlag(path.equals(FAILING_PATH) ? 1 : 0);
        message.putUserProperty("traceparent", Wiring.TRACEPARENT);
        message.putUserProperty("rpcId", path);
        return message;
    }

    @RocketMQMessageListener(topic = "orders", consumerGroup = "readers", consumeMessageBatchMaxSize = 8)
    class Recorder implements RocketMQListener<MessageExt> {
        @Override
        public void onMessage(MessageExt message) {
            hops.add(Chain.current().getHops());
            if (message.getFlag() == 1) {
                throw new IllegalStateException("Failing on purpose");
            }
        }
    }

    @RocketMQMessageListener(
            topic = "orders",
            consumerGroup = "readers",
            consumeMessageBatchMaxSize = 8,
            consumeMode = ConsumeMode.ORDERLY)
    interface Orderly {}
}
