package dev.hopbound.benchmarks;

import dev.hopbound.HopboundPropagator;
import io.opentelemetry.api.baggage.propagation.W3CBaggagePropagator;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.extension.trace.propagation.JaegerPropagator;
import java.util.HashMap;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** Extract and inject, by Hopbound and by OpenTelemetry's propagators on the same carriers. */
@State(Scope.Thread)
public class PropagatorBenchmark {
    private static final TextMapPropagator HOPBOUND = HopboundPropagator.create();
    private static final TextMapPropagator LEAST = new LeastPropagator();
    private static final TextMapPropagator TRACE_CONTEXT = W3CTraceContextPropagator.getInstance();

    @SuppressWarnings("deprecation") // It is what fleets with Jaeger headers run.
    private static final TextMapPropagator ALL_THREE = TextMapPropagator.composite(
            TRACE_CONTEXT, W3CBaggagePropagator.getInstance(), JaegerPropagator.getInstance());

    private final Ring<Map<String, String>> w3c = new Ring<>(random -> Inputs.w3c(random, 0, random.nextBoolean()));
    private final Ring<Map<String, String>> millionthHop =
            new Ring<>(random -> Inputs.w3c(random, 1_000_000, random.nextBoolean()));
    private final Ring<Map<String, String>> incident = new Ring<>(Inputs::incident);
    private final Map<String, String> out = new HashMap<>();

    @Benchmark
    public Object w3cHopbound() {
        return Inputs.hop(HOPBOUND, w3c.next(), out);
    }

    @Benchmark
    public Object w3cStock() {
        return Inputs.hop(TRACE_CONTEXT, w3c.next(), out);
    }

    @Benchmark
    public Object millionthHop() {
        return Inputs.hop(HOPBOUND, millionthHop.next(), out);
    }

    @Benchmark
    public Object incidentHopbound() {
        return Inputs.hop(HOPBOUND, incident.next(), out);
    }

    @Benchmark
    @Threads(2)
    public Object incidentTwoThreads() {
        return incidentHopbound();
    }

    @Benchmark
    public Object incidentStock() {
        return Inputs.hop(ALL_THREE, incident.next(), out);
    }

    @Benchmark
    public Object w3cFloor() {
        return Inputs.hop(LEAST, w3c.next(), out);
    }

    @Benchmark
    public Object incidentFloor() {
        return Inputs.hop(LEAST, incident.next(), out);
    }
}
