package dev.hopbound.conformance;

import dev.hopbound.Dialect;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.HopboundPropagatorBuilder;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/**
 * Plays a scenario through a service, and notes what each hop did. It is also the span processor that throws a fault.
 */
final class Recording implements SpanProcessor {
    private final List<Hop> hops = new ArrayList<>();
    private final List<ReadableSpan> started = new CopyOnWriteArrayList<>();

    private final Fault fault;

    private Recording(Fault fault) {
        this.fault = fault;
    }

    static List<Hop> of(
            Scenario scenario, Collection<Dialect> dialects, Fault fault, Function<OpenTelemetry, Service> services)
            throws Exception {
        HopboundPropagatorBuilder propagator = HopboundPropagator.builder().setDepthCap(scenario.depthCap);
        dialects.forEach(propagator::addDialect);
        try (SwallowedFailures swallowed = SwallowedFailures.watch()) {
            List<Hop> hops = of(scenario, propagator.build(), fault, services);
            swallowed.assertNoneBut(fault);
            return hops;
        }
    }

    private static List<Hop> of(
            Scenario scenario, HopboundPropagator propagator, Fault fault, Function<OpenTelemetry, Service> services)
            throws Exception {
        Recording recording = new Recording(fault);
        if (!scenario.withSdk) {
            return recording.play(
                    scenario, services.apply(OpenTelemetry.propagating(ContextPropagators.create(propagator))));
        }
        // Where the chain brings a decision, a new root gets the opposite one, so that losing it shows.
        boolean rootsSampled = scenario.origin.sampled == (scenario.origin.headers == Origin.Headers.NONE);
        Sampler sampler = Sampler.parentBased(rootsSampled ? Sampler.alwaysOn() : Sampler.alwaysOff());
        try (OpenTelemetrySdk sdk = HopboundSdk.builder(
                        SdkTracerProvider.builder().addSpanProcessor(recording),
                        Faulty.sampler(sampler, fault),
                        propagator)
                .build()) {
            return recording.play(scenario, services.apply(sdk));
        }
    }

    @Override
    public void onStart(Context parent, ReadWriteSpan span) {
        fault.strikeAt(Fault.Site.PROCESSOR_START);
        started.add(span);
    }

    @Override
    public boolean isStartRequired() {
        return true;
    }

    @Override
    public void onEnd(ReadableSpan span) {
        fault.strikeAt(Fault.Site.PROCESSOR_END);
    }

    @Override
    public boolean isEndRequired() {
        return true;
    }

    private List<Hop> play(Scenario scenario, Service service) throws Exception {
        scenario.playSteps((received, step) -> {
            Hop hop = new Hop(hops.isEmpty() ? null : hops.get(hops.size() - 1), step, received);
            Context before = Context.current();
            try {
                hop.sent = new LinkedHashMap<>(service.consumeAndResend(
                        received, step.copyEverything, () -> hop.listenerCalls.add(valuesOf(Baggage.current()))));
            } finally {
                hop.contextRestored = Context.current() == before;
                restore(before);
            }
            hop.spans.addAll(started);
            started.clear();
            hops.add(hop);
            return hop.sent;
        });
        return hops;
    }

    /** A scope that the service leaked must not reach the next try, or shrinking would chase the wrong fault. */
    @SuppressWarnings("MustBeClosedChecker") // Closing would bring the leaked context back.
    private static void restore(Context context) {
        Scope unused = context.makeCurrent();
    }

    static Map<String, String> valuesOf(Baggage baggage) {
        Map<String, String> entries = new HashMap<>();
        baggage.forEach((key, entry) -> entries.put(key, entry.getValue()));
        return entries;
    }
}
