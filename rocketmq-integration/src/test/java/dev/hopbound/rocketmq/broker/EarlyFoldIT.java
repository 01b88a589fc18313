package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.SpanKind;
import java.util.List;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;

/** Another tracer that reads a delivery before Hopbound's hook, and writes a send after it. */
class EarlyFoldIT extends BrokerScenario {
    private static final int SENDS = 4;

    @Test
    void theChainStaysFlatAndTheFirstSpanStillRecordsTheLongPath() throws Exception {
        untracedProducer().send(Messages.legacy(topic, Loop.firstBody("chain"), 998, true));
        DefaultMQProducer producer = producer(created -> {
            tracing.install(created);
            LegacyTracer.install(created);
        });

        consumer(
                Listening.CONCURRENT,
                created -> {
                    LegacyTracer.install(created);
                    tracing.install(created);
                },
                new Loop(producer, Resend.NEW_MESSAGE, Delay.NONE, SENDS));

        List<MessageExt> stored = stored(topic, SENDS);
        Messages.assertNeverLarger(stored);
        Messages.assertCompacted(stored.get(SENDS - 1).getProperties());
        assertThat(stored.get(SENDS - 1).getProperty("tracestate")).contains("-00000503-", Messages.LEGACY_TRACE_ID);
        assertThat(telemetry
                        .await(SpanKind.CONSUMER, SENDS)
                        .get(0)
                        .getAttributes()
                        .get(AttributeKey.longKey("hopbound.path.depth")))
                .isEqualTo(500);
    }
}
