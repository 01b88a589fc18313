package dev.hopbound.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loops with the kit's simulated services, for the tracers that have no published jar. */
class SimulatedLoopTest {
    private static final String LEGACY_TRACE_ID = "0a0f61eb16700000000001001";

    private final Loop loop = new Loop();

    @ParameterizedTest
    @EnumSource
    void aServiceThatOnlyAppendsKeepsTheCountAndTheParent(LegacyDialect dialect) {
        loop.run(dialect.write("0.1.1", LEGACY_TRACE_ID), ours -> {
            loop.assertFollowedOurLastSend();
            return LegacyHop.APPENDS_AND_DROPS_THE_REST.apply(ours);
        });

        loop.assertOneCountedChain(4);
    }

    @ParameterizedTest
    @EnumSource(names = {"ADVANCES_JAEGER", "ADVANCES_TRACEPARENT"})
    void theHeaderThatWasUpdatedWins(LegacyHop peer) {
        String[] peerSpanId = {"0000000000000def"};

        loop.run(Loop.message("uber-trace-id", "abc:def:0:1"), ours -> {
            assertThat(loop.upgraded.senderSpanId()).isEqualTo(peerSpanId[0]);
            peerSpanId[0] = LegacyHop.childOf(new SentContext(ours).spanId);
            return peer.apply(ours);
        });

        loop.assertOneCountedChain(2);
    }

    @ParameterizedTest
    @EnumSource
    void everyUpgradedServiceDerivesTheSameTraceId(LegacyDialect dialect) {
        TracedService another = TracedService.upgraded();
        Map<String, String> first = dialect.write("0.1.1", LEGACY_TRACE_ID);
        Map<String, String> sibling = dialect.write("0.2", LEGACY_TRACE_ID);
        assertThat(traceIdSentBy(another, sibling)).isEqualTo(traceIdSentBy(loop.upgraded, first));

        loop.run(first, ours -> {
            Map<String, String> theirs = LegacyHop.APPENDS_AND_DROPS_THE_REST.apply(ours);
            assertThat(traceIdSentBy(another, theirs)).isEqualTo(traceIdSentBy(loop.upgraded, theirs));
            return theirs;
        });
    }

    private static String traceIdSentBy(TracedService service, Map<String, String> received) {
        return new SentContext(service.resend(received)).traceId;
    }
}
