package dev.hopbound.conformance;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Checks that Hopbound's promises hold on a carrier of yours, and through a propagator of yours if you wrap Hopbound's.
 * The contract starts the consumer and producer spans itself.
 *
 * @param <C> the carrier
 */
public abstract class PropagatorContract<C> extends ServiceContract {
    /** For subclasses. */
    protected PropagatorContract() {}

    /** Returns an empty carrier. */
    protected abstract C newCarrier();

    /** Returns the getter under test. It must list the carrier's keys. */
    protected abstract TextMapGetter<C> getter();

    /** Returns the setter under test. It must replace a value that the carrier already has. */
    protected abstract TextMapSetter<C> setter();

    /**
     * Returns the carrier as a receiver gets it: encoded by your transport's own code, and decoded again. By default it
     * is the same carrier. The contract also uses the result as an application's copy, so the setter must work on it.
     */
    protected C overTheWire(C carrier) throws Exception {
        return carrier;
    }

    /** Returns the propagator under test, given Hopbound's as it is set up for one chain. By default, that one. */
    protected TextMapPropagator propagator(TextMapPropagator hopbound) {
        return hopbound;
    }

    /**
     * Promise 4: whatever the getter or setter throws at Hopbound for the keys or for one field, the rest is bounded,
     * counted and marked.
     */
    @Property(tries = FAULT_TRIES)
    public void survivesAFailingGetterOrSetter(@ForAll("singleResends") Scenario scenario) {
        NoHarm.survives(
                this,
                Fault.inTheCarrier(),
                scenario,
                (otel, fault) -> serviceOn(Faulty.getter(getter(), fault), Faulty.setter(setter(), fault), otel));
    }

    @Override
    protected final Service newService(OpenTelemetry openTelemetry) {
        return serviceOn(getter(), setter(), openTelemetry);
    }

    private Service serviceOn(TextMapGetter<C> getter, TextMapSetter<C> setter, OpenTelemetry openTelemetry) {
        return new CarrierService<>(
                openTelemetry.getTracer("dev.hopbound.conformance"),
                propagator(openTelemetry.getPropagators().getTextMapPropagator()),
                this::newCarrier,
                this::overTheWire,
                getter,
                setter);
    }
}
