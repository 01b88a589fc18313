package dev.hopbound.demo;

import static java.util.Objects.requireNonNull;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.broker.EmbeddedBroker;
import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.rocketmq.client.exception.MQBrokerException;

/** Plays the incident and its cure on a real broker. The argument is where the chart goes. */
public final class Demo {
    /** About sixty rounds short of the limit: the first sixteen thousand would take half an hour. */
    private static final int FIRST_HOP = 16_100;

    private static final int HOPS_WITH_HOPBOUND = 305;
    /** Held here, since a logger that nothing refers to can be collected and lose its level. */
    private static final Logger HOPBOUND_LOG = Logger.getLogger("dev.hopbound");

    private final EmbeddedBroker broker;

    private Demo(EmbeddedBroker broker) {
        this.broker = broker;
    }

    public static void main(String[] args) {
        HOPBOUND_LOG.setLevel(Level.WARNING);
        boolean kept = false;
        System.out.println("Starting a RocketMQ name server and broker on 127.0.0.1 ...");
        try (EmbeddedBroker broker = EmbeddedBroker.start()) {
            kept = new Demo(broker).play(Path.of(args[0]));
        } catch (Exception e) {
            System.err.println("The demo could not finish: " + e);
            kept = false;
        }
        // RocketMQ leaves threads behind.
        System.exit(kept ? 0 : 1);
    }

    private boolean play(Path chart) throws Exception {
        broker.createTopic(Alert.TOPIC, 1);
        int stuckHop = breakTheQueue();
        long stuckOffset = committedOffset();
        runWithHopbound(stuckHop, stuckOffset);

        Outcome outcome = new Outcome(
                broker.storedMessages(Alert.TOPIC).stream().map(Stored::of).toList());
        System.out.println(
                "\n" + outcome.table() + "\n" + TextChart.of(outcome.messages()) + "\n" + outcome.verdicts());
        Files.createDirectories(chart.toAbsolutePath().getParent());
        Files.writeString(chart, SvgChart.of(outcome));
        System.out.println("Chart: " + Path.of("").toAbsolutePath().relativize(chart.toAbsolutePath()));
        return outcome.promisesKept();
    }

    private int breakTheQueue() throws Exception {
        say("\nAct 1. A service with a hierarchical tracer resends an alert, from hop %,d on.", FIRST_HOP);
        try (AlertService service = new AlertService(broker, null, Integer.MAX_VALUE)) {
            service.send(Alert.after(FIRST_HOP));
            Wait.until("the broker to refuse a resend", () -> service.refusals() > 0);
            MQBrokerException refusal = requireNonNull(service.refusal());
            if (refusal.getResponseCode() != 13) {
                throw refusal;
            }
            say("  After hop %,d the broker answers CODE: %d.", service.highestHop(), refusal.getResponseCode());
            // Had the broker taken the message back for a retry, the offset would have moved past it.
            Wait.until(
                    "the client to retry in vain",
                    () -> service.refusals() > 1 && committedOffset() == service.refusedOffset());
            say("  It refuses the retry too. The queue is stuck at offset %d.", committedOffset());
            return service.highestHop();
        }
    }

    private void runWithHopbound(int stuckHop, long stuckOffset) throws Exception {
        say("\nAct 2. The service restarts with Hopbound.");
        int lastHop = stuckHop + HOPS_WITH_HOPBOUND;
        try (OpenTelemetrySdk sdk = HopboundSdk.builder(
                                SdkTracerProvider.builder(),
                                Sampler.parentBased(Sampler.alwaysOn()),
                                HopboundPropagator.create())
                        .build();
                AlertService service = new AlertService(broker, RocketMqTracing.create(sdk), lastHop)) {
            Wait.until("the queue to move", () -> committedOffset() > stuckOffset);
            say("  The same message goes through, and the queue moves past offset %d.", stuckOffset);

            say("\nAct 3. The chain runs on, through a depth cap every 100 hops.");
            for (int hop = stuckHop + 100; hop < lastHop; hop += 100) {
                int awaited = hop;
                Wait.until("hop " + hop, () -> service.highestHop() >= awaited);
                say("  hop %,d", hop);
            }
            Wait.until(
                    "the queue to drain",
                    () -> service.highestHop() == lastHop && committedOffset() > stuckOffset + HOPS_WITH_HOPBOUND);
            say("  hop %,d, and the queue is drained.", lastHop);
        }
    }

    private long committedOffset() {
        return broker.committedOffset(AlertService.GROUP, Alert.TOPIC, 0);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void say(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
