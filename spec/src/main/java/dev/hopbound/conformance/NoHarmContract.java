package dev.hopbound.conformance;

import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/**
 * All of {@link ServiceContract}, and the checks of promise 4 that a plain propagator and setter cannot pass. To pass
 * them, hooks have to see what an outgoing message holds, as a {@link dev.hopbound.HeaderEditor} does, and guard their
 * calls to the tracer.
 */
public abstract class NoHarmContract extends ServiceContract {
    /** For subclasses. */
    protected NoHarmContract() {}

    /** Promise 4: the context's baggage gives way to an application's property that is named {@code baggage}. */
    @Property(tries = 30)
    public void baggageGivesWayToTheApplication(@ForAll("chainsWithContestedBaggage") Scenario scenario)
            throws Exception {
        NoHarm.matchesItsTwin(scenario, play(scenario));
    }

    /** Promise 4: whatever a sampler or span processor throws, the message is bounded, counted and still marked. */
    @Property(tries = FAULT_TRIES)
    public void survivesAFailingSdk(@ForAll("singleResends") Scenario scenario) {
        NoHarm.survives(this, Fault.inTheSdk(), scenario, (otel, fault) -> newService(otel));
    }

    @Provide
    final Arbitrary<Scenario> chainsWithContestedBaggage() {
        return alphabet().restrict(Lookalikes.contested(ownDialects(), this::allowsKey));
    }
}
