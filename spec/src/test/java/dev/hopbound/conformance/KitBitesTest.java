package dev.hopbound.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.hopbound.conformance.BrokenPropagators.DroppedLink;
import dev.hopbound.conformance.BrokenPropagators.DroppedVendors;
import dev.hopbound.conformance.BrokenPropagators.ForgottenLineage;
import dev.hopbound.conformance.BrokenPropagators.Intact;
import dev.hopbound.conformance.BrokenPropagators.LeakedScope;
import dev.hopbound.conformance.BrokenPropagators.OverwrittenProperty;
import dev.hopbound.conformance.BrokenPropagators.PassThroughRpcId;
import dev.hopbound.conformance.BrokenPropagators.PiledUpBaggage;
import dev.hopbound.conformance.BrokenPropagators.ThrowsOnBadInput;
import dev.hopbound.conformance.BrokenPropagators.UnsampledAtTheCap;
import dev.hopbound.conformance.BrokenPropagators.VariableWidthCounter;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Runs the contracts as a user's build would, on code that must fail them. */
class KitBitesTest {
    static Stream<Arguments> faults() {
        return Stream.of(
                arguments(VariableWidthCounter.class, "neverLarger", "grew from"),
                arguments(PiledUpBaggage.class, "neverLarger", "grew from"),
                arguments(PassThroughRpcId.class, "withinTheCeiling", "over its ceiling of 110"),
                arguments(PassThroughRpcId.class, "tiesPathsToSpans", "the path is"),
                arguments(DroppedLink.class, "linksBoundedTraces", "the new trace has no link"),
                arguments(UnsampledAtTheCap.class, "linksBoundedTraces", "the sampled flag is false"),
                arguments(ForgottenLineage.class, "keepsTheHopCount", "the hop count is"),
                arguments(ForgottenLineage.class, "keepsTheChainId", "the chain id is"),
                arguments(DroppedVendors.class, "keepsBaggageAndOtherVendors", "other vendors"),
                arguments(ThrowsOnBadInput.class, "doesNoHarm", "IndexOutOfBounds"),
                arguments(LeakedScope.class, "doesNoHarm", "context was not restored"),
                arguments(OverwrittenProperty.class, "doesNoHarm", "the application's property attempt"),
                arguments(BrokenServices.StripsByName.class, "keepsPropertiesUnderTracingKeys", "changed or removed"),
                arguments(BrokenServices.PlainSetter.class, "baggageGivesWayToTheApplication", "baggage was changed"),
                arguments(
                        BrokenServices.PlainSetter.class,
                        "survivesAFailingSdk",
                        "IllegalStateException at SAMPLER: it was thrown"),
                arguments(
                        BrokenServices.CatchesOnlyExceptions.class,
                        "survivesAFailingSdk",
                        "AssertionError at SAMPLER: it was thrown"),
                arguments(BrokenServices.GivesUpOnAFailure.class, "survivesAFailingSdk", "the path is not an anchor"),
                arguments(BrokenServices.RestartsTheCount.class, "survivesAFailingSdk", "the anchor's hop count is 1,"),
                arguments(
                        BrokenServices.DropsTheLoadTestMark.class,
                        "survivesAFailingSdk",
                        "p-pradar-cluster-test is null"),
                arguments(BrokenServices.DropsItsOwnMark.class, "survivesAFailingSdk", "Acme-Shadow is null"),
                arguments(BrokenServices.IgnoresItsOwnDialect.class, "withinTheCeiling", "over its ceiling of 114"),
                arguments(BrokenServices.IgnoresItsOwnDialect.class, "tiesPathsToSpans", "the path is"),
                arguments(BrokenServices.SwallowedFailure.class, "neverLarger", "goes on without it"),
                arguments(BrokenCarriers.RemovesOneValue.class, "leavesOneValueOfEachField", "more than one"),
                arguments(BrokenCarriers.MissesLongString.class, "keepsTheHopCount", "is missing or malformed"),
                arguments(BrokenCarriers.CastsLongString.class, "doesNoHarm", "ClassCastException"),
                arguments(BrokenCarriers.GetterMissesLongString.class, "keepsTheHopCount", "is missing or malformed"),
                arguments(BrokenCarriers.NeedsItsKeysListed.class, "survivesAFailingCarrier", "at LISTING_KEYS"),
                arguments(
                        BrokenCarriers.GetterNeedsItsKeysListed.class,
                        "survivesAFailingGetterOrSetter",
                        "at LISTING_KEYS"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void failsWithASmallExample(Class<?> contract, String property, String cause) throws Exception {
        assertThat(failureOf(selectMethod(contract, property, Scenario.class))).contains(cause);
        Scenario smallest = ShrunkExample.take();
        assertThat(SizeAssertions.sizeOf(smallest.firstMessage())).isLessThan(200);
        assertThat(smallest.play((received, copy, listener) -> received)).hasSizeLessThanOrEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "ReadsTheOldest, keepsTheCarrierRules, get of a key that was added twice gives old",
        "MissesLongString, keepsTheCarrierRules, get on a received message gives null",
        "SetAppends, keepsTheCarrierRules, keys after set",
        "RemovesOneValue, keepsTheCarrierRules, keys after set",
        "HidesOlderValues, reachesEveryValueOfAKey, getAll of a repeated key gives [5]",
        "ReplacesAtTheEnd, reachesEveryValueOfAKey, getAll after replacing a run"
    })
    void aCarrierThatBreaksARuleFails(String carrier, String rule, String cause) {
        assertThat(failureOf(selectMethod(BrokenCarriers.class.getName() + "$" + carrier, rule)))
                .contains(cause);
    }

    static Stream<Arguments> soundContracts() {
        return Stream.of(
                arguments(Intact.class, 10),
                arguments(BrokenServices.WrittenBeforeTheEditor.class, 9),
                arguments(BrokenServices.WithOwnDialect.class, 11),
                arguments(BrokenCarriers.Intact.class, 15));
    }

    @ParameterizedTest
    @MethodSource("soundContracts")
    void passesWithoutAFault(Class<?> contract, int checks) {
        Events events = run(selectClass(contract));

        assertThat(events.failed().list()).isEmpty();
        assertThat(events.succeeded().count()).isEqualTo(checks);
    }

    static String failureOf(DiscoverySelector check) {
        Events failed = run(check).failed();
        assertThat(failed.count()).isEqualTo(1);
        return failed.list()
                .get(0)
                .getRequiredPayload(TestExecutionResult.class)
                .getThrowable()
                .get()
                .toString();
    }

    static Events run(DiscoverySelector selector) {
        return EngineTestKit.engine("jqwik")
                .configurationParameter("jqwik.reporting.usejunitplatform", "true")
                .selectors(selector)
                .execute()
                .testEvents();
    }
}
