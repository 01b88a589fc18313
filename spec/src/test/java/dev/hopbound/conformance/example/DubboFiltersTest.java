package dev.hopbound.conformance.example;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.conformance.NoHarmContract;
import dev.hopbound.conformance.Service;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.Map;
import org.apache.dubbo.rpc.AppResponse;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.RpcInvocation;

/** The filters make no spans, so this starts them where a tracer's filters would: between the two. */
class DubboFiltersTest extends NoHarmContract {
    @Override
    protected Service newService(OpenTelemetry openTelemetry) {
        HopboundPropagator propagator =
                HopboundPropagator.from(openTelemetry.getPropagators().getTextMapPropagator());
        Filter provider = new DubboFilters.Provider(propagator);
        Filter consumer = new DubboFilters.Consumer(propagator);
        Tracer tracer = openTelemetry.getTracer("dubbo");
        return (received, copyEverything, listener) -> {
            Invocation outgoing = callWith(copyEverything ? received : Collections.emptyMap());
            Runnable service = () -> {
                listener.run();
                inSpan(tracer, SpanKind.CLIENT, () -> consumer.invoke(invoker(() -> {}), outgoing));
            };
            provider.invoke(invoker(() -> inSpan(tracer, SpanKind.SERVER, service)), callWith(received));
            return outgoing.getAttachments();
        };
    }

    @SuppressWarnings("deprecation") // The other constructors need a running application.
    private static Invocation callWith(Map<String, String> attachments) {
        Invocation call = new RpcInvocation();
        attachments.forEach(call::setAttachment);
        return call;
    }

    private static Invoker<?> invoker(Runnable work) {
        return (Invoker<?>) Proxy.newProxyInstance(
                Invoker.class.getClassLoader(), new Class<?>[] {Invoker.class}, (proxy, method, arguments) -> {
                    work.run();
                    return new AppResponse();
                });
    }

    /** A fault in the SDK costs the span alone. */
    private static void inSpan(Tracer tracer, SpanKind kind, Runnable work) {
        Span span;
        try {
            span = tracer.spanBuilder("call").setSpanKind(kind).startSpan();
        } catch (Throwable sdkFault) {
            work.run();
            return;
        }
        try (Scope scope = Context.current().with(span).makeCurrent()) {
            work.run();
        } finally {
            end(span);
        }
    }

    private static void end(Span span) {
        try {
            span.end();
        } catch (Throwable sdkFault) {
            // The call has been made.
        }
    }
}
