package dev.hopbound.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.testkit.engine.EngineTestKit;

class SeedTest {
    private static final DiscoverySelector CHECK = selectMethod(Noted.class, "keepsTheHopCount", Scenario.class);
    private static final List<Object> seen = new ArrayList<>();

    private final String buildsSeed = System.getProperty(Seed.SETTING, "");

    @AfterEach
    void restore() {
        System.setProperty(Seed.SETTING, buildsSeed);
    }

    @Test
    void theSeedDecidesTheChains() {
        assertThat(generated(CHECK, "")).isEqualTo(generated(CHECK, " 320 ")).isNotEqualTo(generated(CHECK, "7"));
    }

    @Test
    void aPropertyOfTheUsersKeepsItsOwnSeed() {
        DiscoverySelector own = selectMethod(Noted.class, "own", int.class);

        assertThat(generated(own, "7")).isEqualTo(generated(own, "8"));
    }

    @Test
    void itIsPrinted() {
        System.setProperty(Seed.SETTING, "7");

        assertThat(EngineTestKit.engine("jqwik")
                        .configurationParameter("jqwik.reporting.usejunitplatform", "true")
                        .selectors(CHECK)
                        .execute()
                        .containerEvents()
                        .reportingEntryPublished()
                        .map(event -> event.getRequiredPayload(ReportEntry.class)
                                .getKeyValuePairs()
                                .get("hopbound.conformance.seed")))
                .containsExactly("7");
    }

    @Test
    void aFailureNamesIt() {
        System.setProperty(Seed.SETTING, "7");

        assertThat(KitBitesTest.failureOf(
                        selectMethod(BrokenPropagators.ForgottenLineage.class, "keepsTheHopCount", Scenario.class)))
                .endsWith("(-Dhopbound.conformance.seed=7)");
    }

    @Test
    void oneThatIsNoNumberIsRefused() {
        System.setProperty(Seed.SETTING, "seven");

        assertThat(EngineTestKit.engine("jqwik")
                        .selectors(CHECK)
                        .execute()
                        .allEvents()
                        .failed()
                        .map(Object::toString))
                .anyMatch(event -> event.contains("hopbound.conformance.seed takes a whole number, not 'seven'"));
    }

    private static List<Object> generated(DiscoverySelector check, String seed) {
        System.setProperty(Seed.SETTING, seed);
        seen.clear();
        assertThat(KitBitesTest.run(check).succeeded().count()).isEqualTo(1);
        assertThat(seen).isNotEmpty();
        return new ArrayList<>(seen);
    }

    static class Noted extends JmsPropertiesTest {
        /** Keys alone, since the ids in the values are random. */
        @Override
        protected void addHeader(Map<String, String> properties, String key, String value) {
            seen.add(key);
            super.addHeader(properties, key, value);
        }

        @Property(seed = "1", tries = 5)
        void own(@ForAll int number) {
            seen.add(number);
        }
    }
}
