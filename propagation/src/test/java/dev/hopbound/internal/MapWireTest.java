package dev.hopbound.internal;

import static dev.hopbound.Fixtures.SPAN;
import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.hb;
import static dev.hopbound.Fixtures.path;
import static dev.hopbound.Fixtures.repeat;
import static dev.hopbound.Fixtures.sizeOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hopbound.Chain;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.HopboundPropagatorBuilder;
import dev.hopbound.PathPolicy;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MapWireTest {
    private static final String ANCHOR = "1.0.1003846.3009134.3687671.";

    private final MapWire wire = wire(HopboundPropagator.builder().setProtectedBaggageKeys(Collections.singleton("p")));

    @Test
    void hopboundIsFoundInsideAComposite() {
        assertThat(Wire.find(TextMapPropagator.composite(TextMapPropagator.noop(), HopboundPropagator.create())))
                .isNotNull();
        assertThat(Wire.find(TextMapPropagator.noop())).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "TraceParent, x, true",
        "uberctx-a, 1, true",
        "baggage, a=1, true",
        "baggage, 2 bags; weight=20kg, false",
        "baggage, 2 bags, false",
        "rpcId, 1.1, true",
        "rpcId, order-7, false",
        "reqId, 1, false",
        "other, 1.1, false"
    })
    void onlyWhatIsWrittenAfreshIsOwned(String key, String value, boolean owned) {
        assertThat(wire.owns(key, value)).isEqualTo(owned);
    }

    @Test
    void aMapsKeysAreKnownInAnyCase() {
        assertThat(Arrays.asList(wire.knows("REQID"), wire.knows("TAGS"))).containsExactly(true, false);
        assertThat(Chain.fromContext(wire.extract(carrier("RPCID", path(7)))).getHops())
                .isEqualTo(7);
    }

    @Test
    void aLongValueIsOwnedWhateverItHolds() {
        assertThat(wire.owns("sftc_head", repeat("x", 384))).isFalse();
        assertThat(wire.owns("sftc_head", repeat("x", 385))).isTrue();
    }

    @Test
    void aLongPathIsOneThatHopboundWouldNotWrite() {
        assertThat(wire.holdsLongPath("rpcId", "a|1" + path(24))).isFalse();
        assertThat(wire.holdsLongPath("rpcId", path(25))).isTrue();
        assertThat(wire.holdsLongPath("reqId", path(25))).isFalse();
        assertThat(wire.pathIn("sftc_head", "tcid=T&spid=0.1.1&").depth).isEqualTo(3);
        assertThat(wire.pathIn("other", "0.1.1")).isNull();
    }

    @Test
    void fieldsAreShedInTheDocumentedOrder() {
        Context context = wire.extract(carrier(
                "traceparent",
                TRACEPARENT,
                "tracestate",
                hb(1, 1) + ",v=1",
                "uber-trace-id",
                TRACE + ":" + SPAN + ":0:1",
                "baggage",
                "a=1,bb=2,p=3",
                "p-pradar-rpcid",
                "0",
                "p-pradar-userdata",
                "名",
                "p-pradar-cluster-test",
                "1"));
        List<String> steps = new ArrayList<>();
        Map<String, String> last = fields(wire.planSend(context, carrier(), 9_999, 99));
        assertThat(wire.planSend(context, carrier(), sizeOf(last), last.size()).isSqueezed())
                .isFalse();
        assertThat(wire.planSend(context, carrier(), 9_999, last.size() - 1).shedBaggage())
                .isEqualTo(1);
        while (last.size() > 1) {
            FieldPlan plan = wire.planSend(context, carrier(), sizeOf(last) - 1, 99);
            Map<String, String> next = fields(plan);
            assertThat(plan.isSqueezed()).isTrue();
            Set<String> changed = new TreeSet<>(last.keySet());
            for (String key : next.keySet()) {
                changed.remove(next.get(key).equals(last.get(key)) ? key : "");
            }
            steps.add(plan.shedBaggage() + " " + changed);
            last = next;
        }
        assertThat(steps)
                .containsExactly(
                        "1 [baggage, uberctx-bb]",
                        "2 [baggage, uberctx-a]",
                        "2 [tracestate]",
                        "3 [baggage, uberctx-p]",
                        "3 [p-pradar-rpcid, p-pradar-userdata]",
                        "3 [uber-trace-id]",
                        "3 [traceparent, tracestate]");
        assertThat(fields(wire.planSend(context, carrier(), -1, 0))).containsOnlyKeys("p-pradar-cluster-test");
    }

    @Test
    void baggageOverItsOwnBudgetIsCounted() {
        MapWire small = wire(HopboundPropagator.builder().setBaggageMaxBytes(4));
        assertThat(small.planSend(small.extract(carrier("baggage", "a=1,b=2,c=3,long=1234")), carrier(), 9_999, 99)
                        .shedBaggage())
                .isEqualTo(3);
    }

    @Test
    void theApplicationsOwnValuesAreNotOverwritten() {
        Context context = wire.extract(carrier("rpcId", "1.1", "reqId", "r1", "baggage", "a=1"));
        assertThat(fields(wire.planSend(
                        context, carrier("reqId", "mine", "rpcId", "order-7", "baggage", "junk"), 9_999, 99)))
                .containsOnlyKeys("traceparent", "tracestate", "baggage");
    }

    @Test
    void aSendWithNoContextStartsAChain() {
        assertThat(fields(wire.planSend(Context.root(), carrier(), 9_999, 99)).get("tracestate"))
                .startsWith("hb=11-00000001-00001-");
    }

    @Test
    void restatingAddsNoHopAndNoRollover() {
        Map<String, String> properties = carrier("traceparent", TRACEPARENT, "tracestate", hb(500, 100));
        assertThat(fields(wire.planRestated(wire.extract(properties), carrier(), 9_999)))
                .isEqualTo(properties);
    }

    @Test
    void foldingIsIdempotentAndShrinksEverySpelling() {
        Map<String, String> properties = carrier(
                "traceparent", TRACEPARENT, "rpcId", path(5_000), "RPCID", path(40), "tlogSpanId", "0.1", "x", null);
        Map<String, String> folded = folded(wire, properties, false);
        assertThat(folded).containsOnly(entry("rpcId", ANCHOR + "200005000"), entry("RPCID", ANCHOR + "200005000"));
        properties.putAll(folded);
        assertThat(folded(wire, properties, false)).isEmpty();
        assertThat(folded(wire, properties, true)).containsOnlyKeys("tlogSpanId");
        assertThat(folded(wire, carrier("rpcId", path(19)), false)).isEmpty();
        assertThat(folded(wire, carrier("traceparent", TRACEPARENT), true)).isEmpty();
    }

    @Test
    void aPathAloneIsFoldedIntoItsDigest() {
        Anchor anchor =
                Path.parse(folded(wire, carrier("rpcId", path(500)), false).get("rpcId")).anchor;
        assertThat(Arrays.<Object>asList(anchor.spanId(), anchor.hops, anchor.sampling))
                .containsExactly(Path.parse(path(500)).digest(), 500, Sampling.UNDECIDED);
    }

    @Test
    void underDropFoldingRemovesThePath() {
        MapWire dropping = wire(HopboundPropagator.builder().setPathPolicy(PathPolicy.DROP));
        assertThat(folded(dropping, carrier("rpcId", ANCHOR + "200000001", "sftc_head", "tcid=T&"), true))
                .containsOnly(entry("rpcId", ""));
    }

    private static MapWire wire(HopboundPropagatorBuilder builder) {
        return Wire.find(builder.build()).forMaps();
    }

    private static Map<String, String> folded(MapWire wire, Map<String, String> properties, boolean evenIfLonger) {
        return fields(wire.planFolded(wire.extract(properties), properties, evenIfLonger));
    }

    private static Map<String, String> fields(FieldPlan plan) {
        return IntStream.range(0, plan.count()).boxed().collect(Collectors.toMap(plan::key, plan::value));
    }
}
