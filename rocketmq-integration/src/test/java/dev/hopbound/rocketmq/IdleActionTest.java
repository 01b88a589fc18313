package dev.hopbound.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class IdleActionTest {
    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private final RocketMqTracing tracing =
            telemetry.hooks(builder -> builder.setRunawayAction(RunawayAction.DEAD_LETTER)).tracing;

    @Test
    void deadLetteringWithNoLimitIsWarnedOfOnce() {
        tracing.setRunawayHops("heartbeats", 0);

        tracing.install(new DefaultMQPushConsumer("first"));
        tracing.install(new DefaultMQPushConsumer("second"));

        assertThat(telemetry.log)
                .singleElement()
                .asString()
                .contains("runaway.action", "no loop is stopped", "runaway.hops");
    }

    @Test
    void oneTopicsLimitIsEnough() {
        tracing.setRunawayHops("orders", 100);

        tracing.install(new DefaultMQPushConsumer("first"));

        assertThat(telemetry.log).isEmpty();
    }
}
