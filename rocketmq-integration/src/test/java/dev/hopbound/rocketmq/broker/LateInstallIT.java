package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.rocketmq.RunawayAction;
import io.opentelemetry.api.trace.SpanKind;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Clients that get the hooks while they run. */
@SuppressWarnings("deprecation") // There is no other way to the hooks, and the older pull consumer is still in use.
class LateInstallIT extends BrokerScenario {
    /** With the client's own list, the send that is going through its hooks would fail. */
    @Test
    void aSendThatIsUnderWayGoesOnAndTheNextIsTraced() throws Exception {
        DefaultMQProducer producer =
                producer(created -> created.getDefaultMQProducerImpl().registerSendMessageHook(new SendMessageHook() {
                    @Override
                    public String hookName() {
                        return "InstallsMeanwhile";
                    }

                    @Override
                    public void sendMessageBefore(SendMessageContext context) {
                        tracing.install(created);
                    }

                    @Override
                    public void sendMessageAfter(SendMessageContext context) {}
                }));

        producer.send(Messages.plain(topic, "under way"));
        producer.send(Messages.plain(topic, "next"));

        List<MessageExt> stored = stored(topic, 2);
        assertThat(stored.get(0).getProperties()).doesNotContainKey("traceparent");
        Messages.assertCarries(stored.get(1), telemetry.only(SpanKind.PRODUCER));
    }

    @ParameterizedTest
    @EnumSource(Listening.class)
    void aRunningConsumerTracesAndDeadLetters(Listening how) throws Exception {
        DefaultMQProducer producer = untracedProducer();
        DefaultMQPushConsumer consumer = consumer(how, created -> {}, Seen.into(seen));
        producer.send(Messages.plain(topic, "before"));
        seen.await(1);
        tracing.setRunawayHops(100);
        tracing.setRunawayAction(RunawayAction.DEAD_LETTER);

        tracing.install(consumer);
        producer.send(Messages.legacy(topic, "runaway", 1_000, true));
        producer.send(Messages.legacy(topic, "after", 100, true));

        assertThat(stored("%DLQ%" + group, 1)).extracting(Messages::bodyOf).containsOnly("runaway");
        seen.await(2);
        Messages.assertCompacted(seen.all().get(1).properties);
        assertThat(Telemetry.idsOf(seen.all().get(1).context).isValid()).isTrue();
    }
}
