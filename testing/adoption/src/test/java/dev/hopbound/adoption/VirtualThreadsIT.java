package dev.hopbound.adoption;

import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CONSUMER;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_PRODUCER;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/** The ways are those of {@code VirtualThreadService}. */
@ExtendWith(SharedBroker.Resolver.class)
@EnabledIfSystemProperty(named = "java25.home", matches = ".+", disabledReason = "It needs -Djava25.home=DIR")
class VirtualThreadsIT {
    private static final String SOURCE = "projects/handover/src/main/java21/com/example/VirtualThreadService.java";

    @Test
    void withTheHooksEachChainStaysItselfAndNothingIsKept(SharedBroker broker) throws Exception {
        try (Service service = new Service(broker, "handover", "default")) {
            start(service.autoconfigured("hopbound"));

            for (String way : List.of("wrapped", "async", "listener", "polled")) {
                Crowd.through(service, way)
                        .keepsEachChain(1)
                        .eachRoundHasTheSpans(SPAN_KIND_CONSUMER, SPAN_KIND_PRODUCER);
            }
            Crowd.through(service, "copy").keepsEachChain(1);
            Crowd.through(service, "new").startsAnewEachTime();

            assertNothingIsLeft(service);
        }
    }

    @Test
    void theAgentCarriesTheContextToAVirtualThreadItself(SharedBroker broker) throws Exception {
        try (Service service = new Service(broker, "handover", "default")) {
            // The agent takes a JVM that runs a source file for a tool of the JDK, and would stay out.
            start(service.underAgent("hopbound").withAgentExtension().set("otel.javaagent.enabled", true));

            for (String way : List.of("wrapped", "async", "listener", "copy", "new")) {
                Crowd.through(service, way)
                        .keepsEachChain(1)
                        .eachRoundHasTheSpans(SPAN_KIND_CONSUMER, SPAN_KIND_PRODUCER);
            }

            assertNothingIsLeft(service);
        }
    }

    private static void start(Service service) throws Exception {
        service.runningSource(SOURCE, System.getProperty("java25.home"));
        Crowd.start(service, "wrapped", "new", "copy", "async", "listener", "polled", "count");
    }

    private static void assertNothingIsLeft(Service service) {
        service.await("every thread and message to be collected", () -> {
            service.shared.send(service.topic + "-count", "now", Map.of());
            return service.output().contains("these are kept: []");
        });
        assertThat(service.output())
                .doesNotContain(
                        "Not a virtual thread",
                        "A context was left",
                        "Of 0 objects",
                        "goes on without it",
                        "left in place");
    }
}
