package dev.hopbound.rocketmq.broker;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.broker.Wait;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.TracerBuilder;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** An SDK that keeps its spans, and counts the calls of {@code end()}, since the SDK itself ignores a second one. */
final class Telemetry {
    static final AttributeKey<String> ERROR_TYPE = AttributeKey.stringKey("error.type");
    static final AttributeKey<String> CHAIN_ID = AttributeKey.stringKey("hopbound.chain.id");
    static final AttributeKey<String> DESTINATION = AttributeKey.stringKey("messaging.destination.name");

    private static final List<Class<?>> LEADS_TO_A_SPAN =
            Arrays.asList(TracerProvider.class, TracerBuilder.class, Tracer.class, SpanBuilder.class, Span.class);

    final OpenTelemetry openTelemetry;

    private final Queue<ReadableSpan> started = new ConcurrentLinkedQueue<>();
    private final Map<String, Integer> endCalls = new ConcurrentHashMap<>();
    private final OpenTelemetry sdk;

    Telemetry(Sampler sampler, HopboundPropagator propagator) {
        SpanProcessor keeper = new SpanWatcher(started::add, span -> {});
        sdk = HopboundSdk.builder(SdkTracerProvider.builder().addSpanProcessor(keeper), sampler, propagator)
                .build();
        openTelemetry = (OpenTelemetry) counting(OpenTelemetry.class, sdk);
    }

    /** Returns the context of a new trace, as an application's request would have it. */
    Context newCaller() {
        Span span = sdk.getTracer("test").spanBuilder("caller").setNoParent().startSpan();
        span.end();
        return Context.root().with(span);
    }

    /** Returns the ended spans of a kind in the order of their start, once there are at least that many. */
    List<SpanData> await(SpanKind kind, int count) throws InterruptedException {
        Wait.untilCount(count, "ended " + kind + " spans", () -> ended(kind).size());
        return ended(kind);
    }

    /** Returns the span of a kind, and fails if another was started. */
    SpanData only(SpanKind kind) throws InterruptedException {
        SpanData span = await(kind, 1).get(0);
        assertThat(started).filteredOn(other -> other.getKind() == kind).hasSize(1);
        return span;
    }

    List<SpanData> ended(SpanKind kind) {
        return started.stream()
                .filter(span -> span.getKind() == kind && span.hasEnded())
                .map(ReadableSpan::toSpanData)
                .collect(toList());
    }

    void assertEverySpanEndsOnce() throws InterruptedException {
        Wait.until("every span to end", () -> started.stream().allMatch(ReadableSpan::hasEnded));
        assertThat(endCalls.values()).as("calls of end() for each span").allMatch(calls -> calls == 1);
    }

    static SpanContext idsOf(Context context) {
        return Span.fromContext(context).getSpanContext();
    }

    private Object counting(Class<?> type, Object target) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            if (method.getName().equals("end") && isRecorded((Span) target)) {
                endCalls.merge(((Span) target).getSpanContext().getSpanId(), 1, Integer::sum);
            }
            Object result = method.invoke(target, args);
            return LEADS_TO_A_SPAN.contains(method.getReturnType()) ? counting(method.getReturnType(), result) : result;
        });
    }

    private static boolean isRecorded(Span span) {
        return span instanceof ReadableSpan;
    }
}
