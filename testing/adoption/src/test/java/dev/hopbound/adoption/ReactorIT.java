package dev.hopbound.adoption;

import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CONSUMER;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_PRODUCER;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The ways are those of {@code ReactorService}. */
@ExtendWith(SharedBroker.Resolver.class)
class ReactorIT {
    private static final String[] WAYS = {"wrapped", "new", "copy", "shared-copy", "shared-wrapped"};

    @Test
    void withTheHooksACopyOrAWrappedStepKeepsItsChain(SharedBroker broker) throws Exception {
        try (Service service = new Service(broker, "handover", "default").running("ReactorService")) {
            Crowd.start(service.autoconfigured("hopbound"), WAYS);

            assertEachSendIsItsDeliverysChild(service, "wrapped", "shared-wrapped");
            Crowd.through(service, "copy").keepsEachChain(1);
            Crowd.through(service, "shared-copy").keepsEachChain(1);
            Crowd.through(service, "new").startsAnewEachTime();
        }
    }

    @Test
    void theAgentCarriesTheContextThroughOneMessagesPipelineItself(SharedBroker broker) throws Exception {
        try (Service service = new Service(broker, "handover", "default").running("ReactorService")) {
            Crowd.start(service.underAgent("hopbound").withAgentExtension(), WAYS);

            assertEachSendIsItsDeliverysChild(service, "new", "copy", "wrapped", "shared-wrapped");
            Crowd.through(service, "shared-copy").keepsEachChain(1);
        }
    }

    private static void assertEachSendIsItsDeliverysChild(Service service, String... ways) throws Exception {
        for (String way : ways) {
            Crowd.through(service, way).keepsEachChain(1).eachRoundHasTheSpans(SPAN_KIND_CONSUMER, SPAN_KIND_PRODUCER);
        }
    }
}
