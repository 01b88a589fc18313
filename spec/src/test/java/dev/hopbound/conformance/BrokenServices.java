package dev.hopbound.conformance;

import dev.hopbound.Dialect;
import dev.hopbound.HeaderCarrier;
import dev.hopbound.HopboundPropagator;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.PropagationMode;

/** Contracts over hooks with one fault each. Being nested, they run only when a test asks for them. */
final class BrokenServices {
    private static final Dialect ACME = Dialect.builder("acme")
            .pathKey("Acme-Path")
            .neverShedKey("Acme-Shadow")
            .build();

    private BrokenServices() {}

    /** Strips a copy by name before it injects. */
    static class StripsByName extends Broken {
        @Override
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            return (received, copy, listener) -> {
                Map<String, String> sent = sound.consumeAndResend(received, false, listener);
                Collection<String> fields =
                        openTelemetry.getPropagators().getTextMapPropagator().fields();
                received.forEach((key, value) -> {
                    if (copy && !fields.contains(key)) {
                        sent.putIfAbsent(key, value);
                    }
                });
                return sent;
            };
        }
    }

    /** All that could be written without an editor: it overwrites {@code baggage}, and does not guard its tracer. */
    static class PlainSetter extends Broken {
        @Override
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            return plain(openTelemetry);
        }
    }

    /** Catches what the tracer throws, and then sends the message as it came. */
    static class GivesUpOnAFailure extends Broken {
        @Override
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            return (received, copy, listener) -> {
                try {
                    openTelemetry
                            .getTracer("test")
                            .spanBuilder("receive")
                            .startSpan()
                            .end();
                } catch (Throwable e) {
                    listener.run();
                    return received;
                }
                return sound.consumeAndResend(received, copy, listener);
            };
        }
    }

    /** Guards its tracer against exceptions, but not against errors. */
    static class CatchesOnlyExceptions extends Broken {
        @Override
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            return (received, copy, listener) -> {
                Span span = Span.getInvalid();
                try {
                    span = openTelemetry
                            .getTracer("test")
                            .spanBuilder("receive")
                            .startSpan();
                    span.end();
                } catch (Exception e) {
                    span.recordException(e);
                }
                return sound.consumeAndResend(received, copy, listener);
            };
        }
    }

    /** Bounds the path, but with a count that starts again. */
    static class RestartsTheCount extends Broken {
        @Override
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            return (received, copy, listener) -> {
                Map<String, String> sent = sound.consumeAndResend(received, copy, listener);
                sent.replaceAll((key, value) -> value.replaceFirst("(\\.\\d{7}\\.\\d)\\d{8}", "$100000001"));
                return sent;
            };
        }
    }

    static class DropsTheLoadTestMark extends Broken {
        @Override
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            return without("p-pradar-cluster-test", sound);
        }
    }

    static class DropsItsOwnMark extends WithOwnDialect {
        @Override
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            return without("Acme-Shadow", sound);
        }
    }

    /** Makes a propagator of its own, which has not heard of the dialect. */
    static class IgnoresItsOwnDialect extends WithOwnDialect {
        @Override
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            return onAnEditor(OpenTelemetry.propagating(ContextPropagators.create(HopboundPropagator.create())));
        }
    }

    /** Every message comes out right, and only the log shows that a getter is at fault. */
    static class SwallowedFailure extends Broken {
        @Override
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            TextMapGetter<Map<String, String>> unfinished = new TextMapGetter<Map<String, String>>() {
                @Override
                @SuppressWarnings("deprecation")
                public Iterable<String> keys(Map<String, String> carrier) {
                    return carrier.keySet();
                }

                @Override
                public String get(Map<String, String> carrier, String key) {
                    throw new UnsupportedOperationException();
                }
            };
            return (received, copy, listener) -> {
                Context unused = openTelemetry
                        .getPropagators()
                        .getTextMapPropagator()
                        .extract(Context.root(), received, unfinished);
                return sound.consumeAndResend(received, copy, listener);
            };
        }
    }

    /** With no fault added, so that a failure above is the fault's and not the wrapper's. */
    static class WithOwnDialect extends Broken {
        @Override
        protected Collection<Dialect> ownDialects() {
            return Collections.singletonList(ACME);
        }
    }

    /** Hooks on a plain setter were correct before there was an editor, and still pass the contract that they had. */
    static class WrittenBeforeTheEditor extends ServiceContract {
        @Override
        protected Service newService(OpenTelemetry openTelemetry) {
            return plain(openTelemetry);
        }
    }

    @AddLifecycleHook(value = ShrunkExample.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
    abstract static class Broken extends NoHarmContract {
        Service wrap(Service sound, OpenTelemetry openTelemetry) {
            return sound;
        }

        @Override
        protected Service newService(OpenTelemetry openTelemetry) {
            return wrap(onAnEditor(openTelemetry), openTelemetry);
        }
    }

    private static Service onAnEditor(OpenTelemetry openTelemetry) {
        HeaderCarrier<Map<String, String>> carrier = HeaderCarrier.ofMap();
        return new EditorService<>(
                openTelemetry, carrier, message -> message, LinkedHashMap::new, UnaryOperator.identity());
    }

    private static Service plain(OpenTelemetry openTelemetry) {
        return new CarrierService<Map<String, String>>(
                openTelemetry.getTracer("test"),
                openTelemetry.getPropagators().getTextMapPropagator(),
                HashMap::new,
                message -> message,
                MapGetter.INSTANCE,
                Map::put);
    }

    private static Service without(String key, Service sound) {
        return (received, copy, listener) -> {
            Map<String, String> sent = sound.consumeAndResend(received, copy, listener);
            sent.remove(key);
            return sent;
        };
    }
}
