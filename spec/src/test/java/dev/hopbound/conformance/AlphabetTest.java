package dev.hopbound.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.hopbound.Dialect;
import io.grpc.Metadata;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An alphabet cannot switch the checks off. */
class AlphabetTest {
    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "WithoutTracestate, keepsTheHopCount, allowsKey refuses 'tracestate'",
                "WithoutItsOwnDialect, keepsTheHopCount, allowsKey refuses 'Acme-Path'",
                "WithoutSpaces, keepsTheHopCount, allowsValue refuses 'a z'",
                "NeverRemoves, leavesOneValueOfEachField, more than one",
                "LosesTheBaggage, baggageGivesWayToTheApplication, baggage was changed"
            })
    void fails(String contract, String property, String cause) {
        String type = AlphabetTest.class.getName() + "$" + contract;

        assertThat(KitBitesTest.failureOf(selectMethod(type, property, Scenario.class.getName())))
                .contains(cause);
    }

    static class WithoutTracestate extends JmsPropertiesTest {
        @Override
        protected boolean allowsKey(String key) {
            return !key.equals("tracestate");
        }
    }

    static class WithoutItsOwnDialect extends JmsPropertiesTest {
        @Override
        protected Collection<Dialect> ownDialects() {
            return Collections.singletonList(
                    Dialect.builder("acme").pathKey("Acme-Path").build());
        }
    }

    static class WithoutSpaces extends JmsPropertiesTest {
        @Override
        protected boolean allowsValue(String value) {
            return !value.contains(" ");
        }
    }

    static class NeverRemoves extends GrpcMetadataTest {
        @Override
        public void remove(Metadata headers, String key) {}
    }

    /** Reads a value up to its first comma, so the application's passes for baggage. */
    static class LosesTheBaggage extends JmsPropertiesTest {
        @Override
        public String get(Map<String, String> properties, String key) {
            return properties.containsKey(key) ? properties.get(key).split(",", -1)[0] : null;
        }
    }
}
