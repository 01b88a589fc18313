package dev.hopbound.conformance;

import dev.hopbound.Chain;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import io.opentelemetry.sdk.trace.IdGenerator;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.PropagationMode;

/** Contracts over propagators with one fault each. Being nested, they run only when a test asks for them. */
final class BrokenPropagators {
    private BrokenPropagators() {}

    static class VariableWidthCounter extends Broken {
        @Override
        void afterInject(Context context, Map<String, String> received, Map<String, String> sent) {
            sent.put("hops", String.valueOf(Chain.fromContext(context).getHops()));
        }
    }

    static class PassThroughRpcId extends Broken {
        @Override
        void afterInject(Context context, Map<String, String> received, Map<String, String> sent) {
            sent.computeIfPresent("rpcId", (key, anchor) -> received.get(key));
        }
    }

    /** Starts a new trace at the depth cap, as it should, but hides the predecessor from the SDK. */
    static class DroppedLink extends Broken {
        @Override
        Context afterExtract(Context extracted, Map<String, String> received) {
            SpanContext parent = Span.fromContext(extracted).getSpanContext();
            if (parent.isValid() || !parent.isSampled()) {
                return extracted;
            }
            IdGenerator ids = IdGenerator.random();
            return Context.root()
                    .with(Span.wrap(SpanContext.createFromRemoteParent(
                            ids.generateTraceId(),
                            ids.generateSpanId(),
                            parent.getTraceFlags(),
                            parent.getTraceState())));
        }
    }

    static class ForgottenLineage extends Broken {
        @Override
        void beforeExtract(Map<String, String> received) {
            received.computeIfPresent("tracestate", (key, state) -> state.replace("hb=1", "hb=x"));
        }
    }

    static class UnsampledAtTheCap extends Broken {
        @Override
        void afterInject(Context context, Map<String, String> received, Map<String, String> sent) {
            if (Chain.fromContext(context).getDepth() == 0) {
                sent.computeIfPresent("traceparent", (key, header) -> header.substring(0, 53) + "00");
            }
        }
    }

    static class PiledUpBaggage extends Broken {
        @Override
        void afterInject(Context context, Map<String, String> received, Map<String, String> sent) {
            sent.computeIfPresent("baggage", (key, header) -> header + "," + received.getOrDefault(key, header));
        }
    }

    static class DroppedVendors extends Broken {
        @Override
        void afterInject(Context context, Map<String, String> received, Map<String, String> sent) {
            sent.computeIfPresent("tracestate", (key, state) -> state.split(",", 2)[0]);
        }
    }

    static class ThrowsOnBadInput extends Broken {
        @Override
        void beforeExtract(Map<String, String> received) {
            received.computeIfPresent("traceparent", (key, header) -> header.substring(0, 55));
        }
    }

    static class LeakedScope extends Broken {
        @Override
        @SuppressWarnings("MustBeClosedChecker")
        Context afterExtract(Context extracted, Map<String, String> received) {
            extracted.makeCurrent();
            return extracted;
        }
    }

    static class OverwrittenProperty extends Broken {
        @Override
        void afterInject(Context context, Map<String, String> received, Map<String, String> sent) {
            sent.put("attempt", "1");
        }
    }

    /** With no fault added, so that a failure above is the fault's and not the wrapper's. */
    static class Intact extends Broken {}

    @AddLifecycleHook(value = ShrunkExample.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
    abstract static class Broken extends HopboundPropagatorContractTest {
        private static final ContextKey<Context> EXTRACTED = ContextKey.named("extracted");
        private static final ContextKey<Map<String, String>> RECEIVED = ContextKey.named("received");

        void beforeExtract(Map<String, String> received) {}

        Context afterExtract(Context extracted, Map<String, String> received) {
            return extracted;
        }

        void afterInject(Context context, Map<String, String> received, Map<String, String> sent) {}

        @Override
        protected TextMapPropagator propagator(TextMapPropagator hopbound) {
            return new TextMapPropagator() {
                @Override
                public Collection<String> fields() {
                    return hopbound.fields();
                }

                @Override
                @SuppressWarnings("deprecation")
                public <C> Context extract(Context context, C carrier, TextMapGetter<C> getter) {
                    Map<String, String> received = new HashMap<>();
                    getter.keys(carrier).forEach(key -> received.put(key, getter.get(carrier, key)));
                    beforeExtract(received);
                    Context extracted = hopbound.extract(context, received, MapGetter.INSTANCE);
                    return afterExtract(extracted, received)
                            .with(EXTRACTED, extracted)
                            .with(RECEIVED, received);
                }

                @Override
                public <C> void inject(Context context, C carrier, TextMapSetter<C> setter) {
                    Context whole = context.get(EXTRACTED).with(Span.fromContext(context));
                    Map<String, String> sent = new HashMap<>();
                    hopbound.inject(whole, sent, Map::put);
                    afterInject(whole, context.get(RECEIVED), sent);
                    sent.forEach((key, value) -> setter.set(carrier, key, value));
                }
            };
        }
    }
}
