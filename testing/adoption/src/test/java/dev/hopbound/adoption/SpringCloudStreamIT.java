package dev.hopbound.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageExt;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedBroker.Resolver.class)
class SpringCloudStreamIT {
    private static final String STREAM = "spring.cloud.stream.";
    private static final List<String> COPYING = List.of("copy", "copyElsewhere");
    private static final List<String> FRESH =
            List.of("fresh", "freshPublishOn", "freshFlatMap", "freshDelayed", "freshInPairs");
    private static final int TENANTS = 100;
    private static final String TRACE_PREFIX = "7c1d52e09ab34f6688d0c4a1";

    @Test
    void declaredBindingsAndThoseMadeOnDemandAreHooked(SharedBroker broker) throws Exception {
        try (Service service = new Service(broker, "spring-cloud-stream", "3.3")) {
            withFunctions(service, List.of("resend"))
                    .set("hopbound.depth.cap", ResendChain.DEPTH_CAP)
                    // Spring's own spans would join the ones that are counted.
                    .set("management.observations.enable.spring", false)
                    .set(STREAM + "rocketmq.bindings.copies.producer.group", "copies")
                    .set(STREAM + "output-bindings", "copies")
                    .set(STREAM + "bindings.copies.destination", service.topic);

            ResendChain.through(service).isBounded().isTraced();

            assertThat(service.output())
                    .contains("the consumer of the binding to '" + service.topic + "'")
                    .contains("the producer of the binding to '" + service.topic + "'")
                    .doesNotContain("Hopbound leaves", "has hooked none");
        }
    }

    /** The handler fails on the last message, and must leave no span on its thread then either. */
    @ParameterizedTest
    @ValueSource(strings = {"starter", "agent"})
    void theHandlerOfAPolledSourceRunsInItsMessagesChain(String wayIn, SharedBroker broker) throws Exception {
        try (Service service = new Service(broker, "spring-cloud-stream", "3.3")) {
            withFunctions(service, List.of())
                    .set("spring.cloud.stream.function.autodetect", false)
                    .set(STREAM + "pollable-source", "polled")
                    .set(STREAM + "bindings.polled-in-0.destination", service.topic)
                    .set(STREAM + "bindings.polled-in-0.group", service.topic)
                    .set(STREAM + "bindings.polled-in-0.consumer.max-attempts", 1)
                    .set(STREAM + "rocketmq.bindings.polled-in-0.consumer.pull.poll-timeout-millis", 100)
                    .set("management.observations.enable.spring", false);
            if (wayIn.equals("agent")) {
                service.underAgent("hopbound")
                        .withAgentExtension()
                        .set("otel.instrumentation.spring-integration.enabled", false)
                        .set("hopbound.enabled", false)
                        .set("management.tracing.enabled", false);
            }

            ResendChain.through(service).neverGrows();

            service.await("the handler's failure", () -> service.output().contains("The count is over"));
            service.stop();
            assertThat(service.output()).doesNotContain("A span was left", "Hopbound leaves");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "limited"})
    void aReactiveFunctionSendsNoMessageWithAnothersBaggage(String propagation, SharedBroker broker) throws Exception {
        List<String> functions = Stream.concat(COPYING.stream(), FRESH.stream()).toList();
        try (Service service = new Service(broker, "spring-cloud-stream", "3.3")) {
            withFunctions(service, functions).set("spring.reactor.context-propagation", propagation);
            for (String function : functions) {
                String output = service.topic + "-" + function;
                broker.broker.createTopic(output, 1);
                service.set(STREAM + "bindings." + function + "-out-0.destination", output)
                        .set(STREAM + "rocketmq.bindings." + function + "-out-0.producer.group", output);
            }
            for (int tenant = 1; tenant <= TENANTS; tenant++) {
                broker.send(
                        service.topic,
                        String.valueOf(tenant),
                        Map.of(
                                "traceparent",
                                "00-" + traceOf(tenant) + "-19f4c2aa07d3e6b1-01",
                                "baggage",
                                "tenant=" + tenant));
            }

            service.start();

            SoftAssertions softly = new SoftAssertions();
            for (String function : functions) {
                String output = service.topic + "-" + function;
                service.await(function + "'s messages", () -> broker.broker.storedCount(output) >= TENANTS);
                softly.assertThat(broker.broker.storedMessages(output))
                        .extracting(SpringCloudStreamIT::whoseContext)
                        .as(function)
                        .isSubsetOf(COPYING.contains(function) ? List.of("its own") : List.of("its own", "nobody's"));
            }
            softly.assertAll();
        }
    }

    /** A message's body is its tenant, and so is the id of its first trace. */
    private static String whoseContext(MessageExt message) {
        int tenant = Integer.parseInt(new String(message.getBody(), UTF_8));
        String baggage = message.getProperty("baggage");
        String lineage = message.getProperty("tracestate");
        if (("tenant=" + tenant).equals(baggage) && lineage.contains(traceOf(tenant))) {
            return "its own";
        }
        return baggage == null && !lineage.contains(TRACE_PREFIX) ? "nobody's" : baggage + " on " + tenant;
    }

    private static String traceOf(int tenant) {
        return String.format(Locale.ROOT, "%s%08d", TRACE_PREFIX, tenant);
    }

    /** Each function reads the service's topic, in a group of its own. */
    private static Service withFunctions(Service service, List<String> functions) {
        for (String function : functions) {
            service.set(STREAM + "bindings." + function + "-in-0.destination", service.topic)
                    .set(STREAM + "bindings." + function + "-in-0.group", service.topic + "-" + function);
        }
        return BootService.exporting(service)
                .running("StreamApplication")
                .onJava17()
                .set("spring.cloud.function.definition", String.join(";", functions))
                .set(STREAM + "rocketmq.binder.name-server", service.shared.broker.nameServerAddress())
                .set(STREAM + "rocketmq.binder.enable-msg-trace", false)
                .set(STREAM + "rocketmq.default.producer.enable-msg-trace", false)
                .set(STREAM + "rocketmq.default.producer.send-msg-timeout", 30_000)
                // The binder's converter would read every body as JSON.
                .set(STREAM + "default.consumer.use-native-decoding", true)
                .set(STREAM + "default.producer.use-native-encoding", true);
    }
}
