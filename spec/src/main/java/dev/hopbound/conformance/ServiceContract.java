package dev.hopbound.conformance;

import dev.hopbound.Dialect;
import io.opentelemetry.api.OpenTelemetry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/**
 * Checks that a framework whose own hooks trace sending and consuming keeps Hopbound's promises. Extend it in a test
 * class; jqwik runs the inherited properties, and reports the smallest chain that fails. The seed is 320, unless the
 * system property {@code hopbound.conformance.seed} has another.
 *
 * <p>Every property also fails if Hopbound logs that it has swallowed a failure. Hooks that are built on an editor should
 * extend {@link NoHarmContract}, which asks for more. For a carrier alone, extend {@link EditorContract} or {@link
 * PropagatorContract}.
 */
@PropertyDefaults(tries = 100, afterFailure = AfterFailureMode.PREVIOUS_SEED, edgeCases = EdgeCasesMode.NONE)
@AddLifecycleHook(Seed.class)
@AddLifecycleHook(OneTryAtATime.class)
public abstract class ServiceContract {
    /** Fewer, since each try runs every fault. */
    static final int FAULT_TRIES = 20;

    /** For subclasses. */
    protected ServiceContract() {}

    /**
     * Returns the service under test, traced with this instance. It is called once for each chain.
     *
     * @param openTelemetry has Hopbound's propagator, and for some chains an SDK
     */
    protected abstract Service newService(OpenTelemetry openTelemetry);

    /** Returns dialects of your own, by default none. The propagator under test gets them, and chains use them. */
    protected Collection<Dialect> ownDialects() {
        return Collections.emptyList();
    }

    /**
     * Returns whether your transport can carry this key, in some letter case; by default it can. No generated message has
     * a key that is refused here. The W3C keys and those of your own dialects must be allowed.
     */
    protected boolean allowsKey(String key) {
        return true;
    }

    /**
     * Returns whether your transport can carry this value; by default it can. No generated message has a value that is
     * refused here. Printable ASCII must be allowed.
     */
    protected boolean allowsValue(String value) {
        return true;
    }

    /** Promise 1: no send is larger than the one before, whatever the first message held. */
    @Property
    public void neverLarger(@ForAll("chainsWithNoise") Scenario scenario) throws Exception {
        String noise = scenario.noise.get(Messages.BAGGAGE);
        List<Map<String, String>> sent = new ArrayList<>();
        for (Hop hop : play(scenario)) {
            // Baggage that gave way to the application's comes back once that is gone, and may be the longer.
            if (noise != null
                    && !hop.step.copyEverything
                    && noise.equals(Messages.get(hop.received, Messages.BAGGAGE))) {
                SizeAssertions.assertNeverLarger(sent);
                sent.clear();
            }
            sent.add(hop.sent);
        }
        SizeAssertions.assertNeverLarger(sent);
    }

    /** Promise 2: every send is within the ceiling, whatever the first message held. */
    @Property
    public void withinTheCeiling(@ForAll("chainsWithNoise") Scenario scenario) throws Exception {
        for (Hop hop : play(scenario)) {
            Map<String, String> written = new HashMap<>(hop.sent);
            if (hop.step.copyEverything) {
                // Noise that the application copied is its own.
                written.values().removeAll(scenario.noise.values());
            }
            SizeAssertions.assertWithinCeiling(written, ownDialects());
        }
    }

    /** Promise 3: the hop count is exact, across compaction, the depth cap and legacy services. */
    @Property
    public void keepsTheHopCount(@ForAll("chains") Scenario scenario) throws Exception {
        NothingLost.hopCount(scenario, play(scenario));
    }

    /** Promise 3: every message and span of a chain has the same chain id. */
    @Property
    public void keepsTheChainId(@ForAll("chains") Scenario scenario) throws Exception {
        NothingLost.chainId(scenario, play(scenario));
    }

    /** Promise 3: each hop follows its sender, by a link at the depth cap, and keeps the sampling decision. */
    @Property
    public void linksBoundedTraces(@ForAll("chains") Scenario scenario) throws Exception {
        NothingLost.linkedTraces(scenario, play(scenario));
    }

    /** Promise 3: a path becomes the sending span's anchor, its digest goes on a span, and its trace id travels on. */
    @Property
    public void tiesPathsToSpans(@ForAll("chains") Scenario scenario) throws Exception {
        NothingLost.paths(scenario, play(scenario));
    }

    /** Promise 3: baggage reaches the listener, and other vendors' trace state travels on. */
    @Property
    public void keepsBaggageAndOtherVendors(@ForAll("chains") Scenario scenario) throws Exception {
        NothingLost.baggageAndOtherVendors(scenario, play(scenario));
    }

    /**
     * Promise 4: nothing is thrown or left open, the application's properties stay as they are, and no value is written
     * that a broker would refuse.
     */
    @Property
    public void doesNoHarm(@ForAll("chainsWithNoise") Scenario scenario) throws Exception {
        for (Hop hop : play(scenario)) {
            NoHarm.leavesNothingBehind(hop);
            for (String key : scenario.applicationProperties.keySet()) {
                hop.expect(
                        "the application's property " + key,
                        Messages.get(hop.sent, key),
                        hop.step.copyEverything ? Messages.get(hop.received, key) : null);
            }
            hop.sent.forEach((key, value) -> hop.check(
                    !value.trim().isEmpty() && value.chars().noneMatch(Character::isISOControl),
                    key + " is blank or holds a control character"));
        }
    }

    /** Promise 4: an application's property stays as it is, even under the name of a tracing field. */
    @Property
    public void keepsPropertiesUnderTracingKeys(@ForAll("chainsWithLookalikes") Scenario scenario) throws Exception {
        NoHarm.matchesItsTwin(scenario, play(scenario));
    }

    @Provide
    final Arbitrary<Scenario> chains() {
        return alphabet().restrict(Generators.chains(ownDialects()));
    }

    @Provide
    final Arbitrary<Scenario> chainsWithNoise() {
        return alphabet().restrict(Generators.chainsWithNoise(ownDialects()));
    }

    @Provide
    final Arbitrary<Scenario> chainsWithLookalikes() {
        return alphabet().restrict(Lookalikes.uncontested(ownDialects()));
    }

    @Provide
    final Arbitrary<Scenario> singleResends() {
        return alphabet().restrict(Generators.singleResends(ownDialects()));
    }

    final Alphabet alphabet() {
        return new Alphabet(this::allowsKey, this::allowsValue, ownDialects());
    }

    final List<Hop> play(Scenario scenario) throws Exception {
        return Recording.of(scenario, ownDialects(), Fault.NONE, this::newService);
    }
}
