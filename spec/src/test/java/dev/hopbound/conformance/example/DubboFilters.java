package dev.hopbound.conformance.example;

import dev.hopbound.HeaderCarrier;
import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import dev.hopbound.Transport;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.Map;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;

public final class DubboFilters {
    static HeaderEditor<Map<String, Object>> editorOf(HopboundPropagator propagator) {
        return propagator
                .<Map<String, Object>>editor(HeaderCarrier.ofMap(), SizeLimits.none())
                .withTransport(Transport.DUBBO);
    }

    /** Runs early, so that later filters and the service have the caller's context. */
    @Activate(group = "provider", order = -9_000)
    public static final class Provider implements Filter {
        private final HeaderEditor<Map<String, Object>> editor;

        public Provider() {
            this(HopboundPropagator.create());
        }

        Provider(HopboundPropagator propagator) {
            editor = editorOf(propagator);
        }

        @Override
        public Result invoke(Invoker<?> next, Invocation call) {
            Context received = editor.extract(Context.current(), call.getObjectAttachments());
            try (Scope scope = received.makeCurrent()) {
                return next.invoke(call);
            }
        }
    }

    /** Runs late, so that it sees what an old tracer's filter has written. */
    @Activate(group = "consumer", order = 10_000)
    public static final class Consumer implements Filter {
        private final HeaderEditor<Map<String, Object>> editor;

        public Consumer() {
            this(HopboundPropagator.create());
        }

        Consumer(HopboundPropagator propagator) {
            editor = editorOf(propagator);
        }

        @Override
        public Result invoke(Invoker<?> next, Invocation call) {
            // With no trace current, the editor would take a failover's attachments for a resend's.
            boolean retry = call.put(Consumer.class, true) != null;
            if (retry && !Span.current().getSpanContext().isValid()) {
                editor.bound(call.getObjectAttachments());
            } else {
                editor.inject(Context.current(), call.getObjectAttachments());
            }
            return next.invoke(call);
        }
    }
}
