package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.ProcessScope;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.Collections;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pull and lite-pull consumers, which have no hook around the application's code. */
class PullIT extends BrokerScenario {
    private static final int SENDS = 4;

    @ParameterizedTest
    @EnumSource(Resend.class)
    void aLitePullConsumerRescuesAndContinuesAChain(Resend resend) throws Exception {
        storeAtTheLimit(Loop.firstBody("chain"));
        Loop loop = new Loop(tracedProducer(), resend, Delay.LEVEL, SENDS);
        DefaultLitePullConsumer consumer = litePullConsumer();

        Wait.until("the chain's end", () -> {
            for (MessageExt message : consumer.poll(100)) {
                process(message, loop);
            }
            return telemetry.ended(SpanKind.CONSUMER).size() == SENDS;
        });

        assertOneFlatChain();
    }

    @Test
    @SuppressWarnings("deprecation") // Deprecated, and still in use.
    void aPullConsumerRescuesAndContinuesAChain() throws Exception {
        storeAtTheLimit(Loop.firstBody("chain"));
        Loop loop = new Loop(tracedProducer(), Resend.COPIED_PROPERTIES, Delay.LEVEL, SENDS);
        org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer =
                BROKER.connect(new org.apache.rocketmq.client.consumer.DefaultMQPullConsumer(group));
        consumer.start();
        Patience.giveTo(consumer);
        atEnd(consumer::shutdown);
        MessageQueue queue =
                consumer.fetchSubscribeMessageQueues(topic).iterator().next();

        for (int offset = 0; offset < SENDS; offset++) {
            stored(topic, offset + 1);
            process(consumer.pull(queue, "*", offset, 1).getMsgFoundList().get(0), loop);
        }

        assertOneFlatChain();
    }

    @Test
    void aFailureGoesOnTheSpan() throws Exception {
        tracedProducer().send(Messages.plain(topic, "hello"));

        process(onlyStored(), messages -> {
            throw new ArithmeticException();
        });

        assertThat(telemetry.only(SpanKind.CONSUMER).getAttributes().get(Telemetry.ERROR_TYPE))
                .isEqualTo(ArithmeticException.class.getName());
    }

    private void process(MessageExt message, Listening.Listener listener) {
        try (ProcessScope scope = tracing.process(group, message)) {
            try {
                listener.onMessages(Collections.singletonList(message));
            } catch (Exception e) {
                scope.fail(e);
            }
        }
    }

    private void assertOneFlatChain() throws InterruptedException {
        List<MessageExt> stored = stored(topic, SENDS);
        Messages.assertNeverLarger(stored);
        Messages.assertCompacted(stored.get(1).getProperties());
        List<SpanData> processes = telemetry.await(SpanKind.CONSUMER, SENDS);
        List<SpanData> sends = telemetry.await(SpanKind.PRODUCER, SENDS - 1);
        for (int i = 0; i < SENDS - 1; i++) {
            assertThat(sends.get(i).getParentSpanId())
                    .isEqualTo(processes.get(i).getSpanId());
            assertThat(processes.get(i + 1).getParentSpanId())
                    .isEqualTo(sends.get(i).getSpanId());
        }
        assertThat(Span.current().getSpanContext()).isEqualTo(SpanContext.getInvalid());
    }
}
