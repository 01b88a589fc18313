package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.Wiring.TRACEPARENT;
import static dev.hopbound.spring.internal.Wiring.TRACE_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.propagation.W3CBaggagePropagator;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.extension.trace.propagation.B3Propagator;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The application's propagator beans stand where Boot's would. */
@SuppressWarnings("deprecation")
class PropagatorWiringTest {
    private final Map<String, String> headers = new HashMap<>();

    @Test
    void eachFieldIsWrittenOnceAndBaggageStaysWithinTheBudget() {
        headers.put("traceparent", TRACEPARENT);
        withPropagator(propagator -> {
            Context context = extract(propagator)
                    .with(Baggage.builder().put("tenant", "longer-than-allowed").build());
            List<Map.Entry<String, String>> written = new ArrayList<>();

            propagator.inject(
                    context, written, (list, key, value) -> list.add(new AbstractMap.SimpleEntry<>(key, value)));

            assertThat(written).contains(entry("traceparent", TRACEPARENT));
            assertThat(written)
                    .extracting(Map.Entry::getKey)
                    .doesNotHaveDuplicates()
                    .contains("tracestate", "b3")
                    .doesNotContain("baggage");
        });
    }

    @Test
    void anotherFormatIsStillRead() {
        headers.put("b3", TRACE_ID + "-19f4c2aa07d3e6b1-1");
        withPropagator(propagator -> assertThat(traceIdOf(extract(propagator))).isEqualTo(TRACE_ID));
    }

    @Test
    void noOtherPropagatorUndoesARollover() {
        headers.put("traceparent", TRACEPARENT);
        headers.put("b3", TRACE_ID + "-19f4c2aa07d3e6b1-1");
        headers.put("rpcId", "1.1.1.1.1.1");
        withPropagator(propagator -> assertThat(traceIdOf(extract(propagator))).isNotEqualTo(TRACE_ID));
    }

    /** Micrometer keeps nothing else of an extracted context when it starts a span. */
    @Test
    void theExtractedSpanAloneStillKnowsItsPath() {
        headers.put("traceparent", TRACEPARENT);
        headers.put("rpcId", Wiring.PATH);
        withPropagator(propagator -> {
            Map<String, String> written = new HashMap<>();

            propagator.inject(Context.root().with(Span.fromContext(extract(propagator))), written, Map::put);

            assertThat(written.get("rpcId")).matches(Wiring.ANCHOR);
        });
    }

    @Test
    void baggageFromOtherFieldsIsKept() {
        headers.put("baggage", "a=1");
        headers.put("ot-tracer-traceid", TRACE_ID);
        headers.put("ot-tracer-spanid", "19f4c2aa07d3e6b1");
        headers.put("ot-tracer-sampled", "true");
        headers.put("ot-baggage-b", "2");
        withPropagator(propagator ->
                assertThat(Baggage.fromContext(extract(propagator)).asMap()).containsOnlyKeys("a", "b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"observe", "off"})
    void untilTheGeneralModeIsEnforceHeadersAreWhatTheyWouldBeWithoutTheStarter(String mode) {
        headers.put("traceparent", TRACEPARENT);
        headers.put("tracestate", "vendor=1");
        headers.put("baggage", "tenant=a");
        headers.put("rpcId", Wiring.PATH);
        TextMapPropagator own = TextMapPropagator.composite(
                W3CTraceContextPropagator.getInstance(), W3CBaggagePropagator.getInstance());
        Wiring.STARTER
                .withPropertyValues("hopbound.rocketmq.mode=" + mode)
                .withBean("own", TextMapPropagator.class, () -> own)
                .run(context -> {
                    TextMapPropagator propagator =
                            context.getBean(ContextPropagators.class).getTextMapPropagator();
                    assertThat(passedOn(propagator)).isEqualTo(passedOn(own));
                    assertThat(propagator.fields()).containsExactlyElementsOf(own.fields());

                    context.getBean(RocketMqTracing.class).setMode(Mode.ENFORCE);
                    assertThat(passedOn(propagator).get("rpcId")).matches(Wiring.ANCHOR);
                });
    }

    @Test
    void realB3IsNotOverwrittenWithSofaTracersValues() {
        headers.put("SOFA_TRACER_CONTEXT", "tcid=0a0f61eb16700000000001001&spid=0.1.2&pspid=0.1&sample=true&");
        headers.put("traceparent", TRACEPARENT);

        withPropagator(propagator ->
                assertThat(passedOn(propagator).get("X-B3-SpanId")).startsWith("0.0."));
        Wiring.STARTER
                .withBean("b3", TextMapPropagator.class, B3Propagator::injectingMultiHeaders)
                .run(context -> assertThat(passedOn(
                                context.getBean(ContextPropagators.class).getTextMapPropagator()))
                        .containsEntry("X-B3-TraceId", TRACE_ID)
                        .hasEntrySatisfying("X-B3-SpanId", id -> assertThat(id).matches("\\p{XDigit}{16}"))
                        .doesNotContainKey("X-B3-ParentSpanId"));
    }

    private Map<String, String> passedOn(TextMapPropagator propagator) {
        Map<String, String> written = new HashMap<>();
        propagator.inject(extract(propagator), written, Map::put);
        return written;
    }

    private static void withPropagator(Consumer<TextMapPropagator> check) {
        TextMapPropagator others = TextMapPropagator.composite(
                W3CTraceContextPropagator.getInstance(),
                W3CBaggagePropagator.getInstance(),
                B3Propagator.injectingSingleHeader(),
                io.opentelemetry.extension.trace.propagation.OtTracePropagator.getInstance());
        Wiring.STARTER
                .withPropertyValues("hopbound.depth.cap=5", "hopbound.baggage.max.bytes=10")
                .withBean("others", TextMapPropagator.class, () -> others)
                .run(context ->
                        check.accept(context.getBean(ContextPropagators.class).getTextMapPropagator()));
    }

    private static String traceIdOf(Context context) {
        return Span.fromContext(context).getSpanContext().getTraceId();
    }

    private Context extract(TextMapPropagator propagator) {
        return propagator.extract(Context.root(), headers, new TextMapGetter<Map<String, String>>() {
            @Override
            public Iterable<String> keys(Map<String, String> carrier) {
                return carrier.keySet();
            }

            @Override
            public String get(Map<String, String> carrier, String key) {
                return carrier.get(key);
            }
        });
    }
}
