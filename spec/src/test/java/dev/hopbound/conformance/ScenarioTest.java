package dev.hopbound.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class ScenarioTest {
    /** A generator that stopped reaching a case would leave the contracts passing for nothing. */
    @Property(seed = "320", tries = 100, edgeCases = EdgeCasesMode.NONE)
    void aHundredChainsReachEveryKindOfCase(@ForAll("chains") Scenario scenario) throws Exception {
        TracedService service = TracedService.upgraded();
        List<Object> cases = new ArrayList<>();

        scenario.playSteps((received, step) -> {
            cases.add(step.legacyHop == null ? "no legacy hop" : step.legacyHop);
            return service.resend(received);
        });

        Map<String, String> first = scenario.firstMessage();
        cases.add(scenario.origin.headers);
        cases.add(scenario.origin.legacy == null ? "no path" : scenario.origin.legacy.dialect);
        cases.add(SizeAssertions.sizeOf(first) > 10_000 ? "large" : "small");
        cases.add(scenario.origin.isDerived() ? "derived" : "not derived");
        cases.forEach(kind -> Statistics.collect(kind.toString()));
        Statistics.coverage(coverage -> {
            Stream.<Object[]>of(LegacyHop.values(), LegacyDialect.values(), Origin.Headers.values(), new String[] {
                        "no legacy hop", "no path", "large", "derived"
                    })
                    .flatMap(Stream::of)
                    .forEach(kind -> coverage.check(kind.toString()).count(count -> count > 0));
        });
    }

    @Provide
    Arbitrary<Scenario> chains() {
        return Generators.chains();
    }
}
