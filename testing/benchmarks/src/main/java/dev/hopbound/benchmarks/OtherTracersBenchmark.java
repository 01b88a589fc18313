package dev.hopbound.benchmarks;

import static java.util.Objects.requireNonNull;

import brave.propagation.B3SingleFormat;
import brave.propagation.TraceContextOrSamplingFlags;
import com.alipay.common.tracer.core.context.span.SofaTracerSpanContext;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Other tracers reading and writing their own formats, for scale. */
@State(Scope.Thread)
public class OtherTracersBenchmark {
    private final Ring<String> b3 =
            new Ring<>(random -> String.join("-", Inputs.hex(random, 32), Inputs.hex(random, 16), "1"));
    private final String shortSofa = sofa("0.1.1.3.1");
    private final String longSofa = sofa(Inputs.path(33_000));

    @Benchmark
    public Object braveB3() {
        TraceContextOrSamplingFlags read = requireNonNull(B3SingleFormat.parseB3SingleFormat(b3.next()));
        return B3SingleFormat.writeB3SingleFormat(requireNonNull(read.context()));
    }

    @Benchmark
    public Object sofaFiveLevels() {
        return hop(shortSofa);
    }

    @Benchmark
    public Object sofa33Kb() {
        return hop(longSofa);
    }

    private static String sofa(String path) {
        return new SofaTracerSpanContext("0a0fe8ec154514911234510016204", path).serializeSpanContext();
    }

    private static String hop(String packed) {
        SofaTracerSpanContext parent = SofaTracerSpanContext.deserializeFromString(packed);
        return new SofaTracerSpanContext(parent.getTraceId(), parent.nextChildContextId(), parent.getSpanId())
                .serializeSpanContext();
    }
}
