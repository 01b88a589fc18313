package dev.hopbound.conformance;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.Collections;
import java.util.List;

/** The checks of promise 3, each over the hops of one scenario. */
final class NothingLost {
    private static final int MAX_HOPS = 99_999_999;
    private static final AttributeKey<String> CHAIN_ID = AttributeKey.stringKey("hopbound.chain.id");
    private static final AttributeKey<String> PATH_DIGEST = AttributeKey.stringKey("hopbound.path.digest");

    private NothingLost() {}

    static void hopCount(Scenario scenario, List<Hop> hops) {
        int expected = scenario.origin.hops();
        for (Hop hop : hops) {
            expected = Math.min(MAX_HOPS, expected + (hop.step.legacyHop == null ? 1 : 2));
            hop.expect("the hop count", hop.context().hops, expected);
        }
    }

    static void chainId(Scenario scenario, List<Hop> hops) {
        for (Hop hop : hops) {
            String chainId = hop.context().chainId;
            // Without the W3C headers, only a chain id that came from a legacy trace id can be worked out again.
            if (hop.previous != null && (!hop.followsADrop() || scenario.origin.isDerived())) {
                hop.expect("the chain id", chainId, hop.previous.context().chainId);
            }
            hop.check(
                    !hop.anySpan(span -> !chainId.equals(span.getAttributes().get(CHAIN_ID))),
                    "a span lacks the chain id");
        }
    }

    static void linkedTraces(Scenario scenario, List<Hop> hops) {
        int sendsInTrace = 0;
        for (Hop hop : hops) {
            SentContext sent = hop.context();
            if (scenario.withSdk || scenario.origin.headers != Origin.Headers.NONE) {
                hop.expect("the sampled flag", sent.sampled, scenario.origin.sampled);
            }
            SentContext before = hop.previous == null ? null : hop.previous.context();
            boolean sameTrace = before != null && before.traceId.equals(sent.traceId);
            // Successive trace ids can be derived from the count, which no longer moves once it has saturated.
            sendsInTrace = sameTrace && !hop.followsADrop() && sent.hops < MAX_HOPS ? sendsInTrace + 1 : 1;
            hop.check(sendsInTrace <= scenario.depthCap, "the trace goes on past the depth cap");
            if (before != null && records(scenario)) {
                followsSender(hop, before, sameTrace);
            }
        }
    }

    static void paths(Scenario scenario, List<Hop> hops) {
        Origin.Legacy legacy = scenario.origin.legacy;
        if (legacy == null) {
            return;
        }
        for (Hop hop : hops) {
            hop.expect("the path", legacy.dialect.pathIn(hop.sent), Paths.anchor(legacy.path, hop.context()));
            hop.expect("the legacy trace id", legacy.dialect.traceIdIn(hop.sent), legacy.traceId);
            String received = legacy.dialect.pathIn(hop.received);
            String anchor = hop.previous == null ? null : legacy.dialect.pathIn(hop.previous.sent);
            if (received != null && !received.equals(anchor) && records(scenario)) {
                String digest = Paths.digest(received);
                hop.check(
                        hop.anySpan(span -> digest.equals(span.getAttributes().get(PATH_DIGEST))),
                        "no span has the digest " + digest + " of the path that it replaced");
            }
        }
    }

    static void baggageAndOtherVendors(Scenario scenario, List<Hop> hops) {
        for (Hop hop : hops) {
            if (!hop.followsAnyDrop()) {
                hop.expect(
                        "the baggage in the listener",
                        hop.listenerCalls,
                        Collections.singletonList(scenario.origin.baggage));
                hop.expect(
                        "the other vendors' trace state",
                        hop.context().otherVendors,
                        scenario.origin.otherVendor ? Origin.OTHER_VENDOR : "");
            }
        }
    }

    private static void followsSender(Hop hop, SentContext before, boolean sameTrace) {
        boolean advanced =
                hop.step.legacyHop == LegacyHop.ADVANCES_JAEGER || hop.step.legacyHop == LegacyHop.ADVANCES_TRACEPARENT;
        String sender = advanced ? LegacyHop.childOf(before.spanId) : before.spanId;
        boolean linked = hop.anySpan(span -> linksTo(span, sender));
        if (sameTrace || hop.followsADrop()) {
            hop.check(
                    linked || hop.anySpan(span -> span.getParentSpanId().equals(sender)),
                    "no span follows the sender " + sender);
        } else {
            hop.check(linked, "the new trace has no link to " + sender);
        }
    }

    private static boolean linksTo(SpanData span, String spanId) {
        return span.getLinks().stream()
                .anyMatch(link -> link.getSpanContext().getSpanId().equals(spanId));
    }

    private static boolean records(Scenario scenario) {
        return scenario.withSdk && scenario.origin.sampled;
    }
}
