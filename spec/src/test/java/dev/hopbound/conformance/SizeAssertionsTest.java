package dev.hopbound.conformance;

import static dev.hopbound.conformance.Generators.repeat;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.HopboundPropagator;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.propagation.ContextPropagators;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SizeAssertionsTest {
    @Property(seed = "320", tries = 300, edgeCases = EdgeCasesMode.NONE)
    void theGeneratorsNoiseIsNotHeldAgainstAService(@ForAll("noisy") Scenario scenario) throws Exception {
        OpenTelemetry otel = OpenTelemetry.propagating(ContextPropagators.create(HopboundPropagator.create()));

        scenario.play(new BrokenCarriers.Intact().newService(otel)).forEach(SizeAssertions::assertWithinCeiling);
        scenario.play(new HopboundPropagatorContractTest().newService(otel))
                .forEach(SizeAssertions::assertWithinCeiling);
    }

    @Example
    void aTracingFieldThatHasGrownStillFails() {
        String path = "1" + repeat(".1", 200);
        String jaeger = "7c1d52e09ab34f6688d0c4a1f2e3b597:19f4c2aa07d3e6b1:0:1";

        assertOverTheCeiling("rpcId", path);
        assertOverTheCeiling("rpcid", "app|" + path + "-cut");
        assertOverTheCeiling("SOFA_TRACER_CONTEXT", "tcid=a&spid=" + path + "&");
        assertOverTheCeiling("dubbo.rpc.sofa.tracer", "tcid=a&spid=" + path + "&");
        assertOverTheCeiling("X-B3-SpanId", path);
        assertOverTheCeiling("sftc_head", "tcid%3Da%26spid%3D" + path + "%26");
        assertOverTheCeiling("uber-trace-id", jaeger + "," + jaeger);
        assertOverTheCeiling("traceparent", repeat("00-" + jaeger.replace(':', '-') + ",", 2));
        assertOverTheCeiling(
                "tracestate", repeat("hb=10-00000002-00002-7c1d52e09ab34f6688d0c4a1f2e3b597-07d3e6b1,", 2));
    }

    private static void assertOverTheCeiling(String key, String value) {
        assertThatThrownBy(() -> SizeAssertions.assertWithinCeiling(singletonMap(key, value)))
                .hasMessageContaining("over its ceiling");
    }

    @Provide
    Arbitrary<Scenario> noisy() {
        return Generators.chainsWithNoise();
    }
}
