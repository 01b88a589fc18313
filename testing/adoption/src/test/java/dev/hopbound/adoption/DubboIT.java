package dev.hopbound.adoption;

import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CLIENT;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CONSUMER;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_PRODUCER;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_SERVER;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A Dubbo call between each delivery and its resend, so only the call's attachments can carry the chain. */
@ExtendWith(SharedBroker.Resolver.class)
class DubboIT {
    @Test
    void theManualsFiltersCarryTheChainAndWithoutThemItEnds(SharedBroker broker) throws Exception {
        try (Service service = service(broker)) {
            Crowd.start(service.autoconfigured("hopbound"), "filters", "plain");

            Crowd.through(service, "filters")
                    .keepsEachChain(2)
                    .eachRoundHasTheSpans(SPAN_KIND_CONSUMER, SPAN_KIND_PRODUCER);
            Crowd.through(service, "plain").startsAnewEachTime();
        }
    }

    @Test
    void theAgentNeedsNoFilter(SharedBroker broker) throws Exception {
        try (Service service = service(broker)) {
            Crowd.start(service.underAgent("hopbound").withAgentExtension(), "plain");

            Crowd.through(service, "plain")
                    .keepsEachChain(2)
                    .eachRoundHasTheSpans(SPAN_KIND_CONSUMER, SPAN_KIND_CLIENT, SPAN_KIND_SERVER, SPAN_KIND_PRODUCER);
        }
    }

    /** Dubbo would probe the network interfaces, and search for a logger. */
    private static Service service(SharedBroker broker) throws Exception {
        return new Service(broker, "handover", "default")
                .running("DubboService")
                .set("dubbo.network.interface.ignored", ".*")
                .set("dubbo.application.logger", "slf4j");
    }
}
