package dev.hopbound.demo;

import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.RunawayAction;
import io.opentelemetry.api.OpenTelemetry;
import java.util.logging.Logger;

/** The examples of the operator's pages, here so that the build compiles them. */
final class ManualExamples {
    private static final Logger logger = Logger.getLogger(ManualExamples.class.getName());

    private ManualExamples() {}

    static void rollOut(OpenTelemetry openTelemetry) {
        RocketMqTracing tracing =
                RocketMqTracing.builder(openTelemetry).setMode(Mode.OBSERVE).build();

        tracing.setMode("alert_delay_topic", Mode.ENFORCE);
    }

    static RocketMqTracing besideAnotherTracer() {
        RocketMqTracing bounds =
                RocketMqTracing.builder(OpenTelemetry.noop()).setBoundOnly(true).build();
        return bounds;
    }

    static void stopRunawayLoops(RocketMqTracing tracing) {
        tracing.setRunawayHops("orders", 1_000);
        tracing.setRunawayAction(RunawayAction.DEAD_LETTER);
    }

    static void parkAndRelease(RocketMqTracing tracing) {
        tracing.parkChain("7c1d52e09ab34f6688d0c4a1f2e3b597");
        tracing.releaseChain("7c1d52e09ab34f6688d0c4a1f2e3b597");
    }

    static RocketMqTracing watchForRunawayLoops(OpenTelemetry openTelemetry) {
        RocketMqTracing tracing = RocketMqTracing.builder(openTelemetry)
                .setHopListener(10_000, (message, chain) -> logger.warning(message.getTopic() + " loops: " + chain))
                .build();
        return tracing;
    }
}
