package dev.hopbound.spring.internal.telemetry;

import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.Recorder;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.context.propagation.ContextPropagators;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Map.Entry;
import java.util.function.Function;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.ClassUtils;

/**
 * Gives the hooks the application's telemetry without making them depend on its beans. An exporter or a meter binder
 * may itself need a template, which needs the hooks, so asking for those beans early would close a cycle.
 */
public final class LateTelemetry implements BeanPostProcessor, SmartInitializingSingleton {
    private static final Logger logger = Logger.getLogger(LateTelemetry.class.getName());
    private static final String REGISTRY = "io.micrometer.core.instrument.MeterRegistry";
    private static final String FALLBACK_REGISTRY = "simpleMeterRegistry";

    private final ListableBeanFactory beans;
    private final boolean micrometer;
    private final LateRecorder recorder = new LateRecorder();
    private volatile OpenTelemetry openTelemetry = OpenTelemetry.noop();

    public LateTelemetry(ListableBeanFactory beans, boolean micrometerEnabled) {
        this.beans = beans;
        this.micrometer = micrometerEnabled && ClassUtils.isPresent(REGISTRY, LateTelemetry.class.getClassLoader());
    }

    /** Never {@code GlobalOpenTelemetry}: merely reading that would stop the application from setting it later. */
    public OpenTelemetry view() {
        boolean measured = hasBean(OpenTelemetry.class) || (micrometer && hasBean(MicrometerRecorder.registryType()));
        return measured ? new MeasuredView() : new View();
    }

    /** Lets a send from a bean's initialization have a span, if the SDK happens to be there by then. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof OpenTelemetry && openTelemetry == OpenTelemetry.noop()) {
            openTelemetry = (OpenTelemetry) bean;
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        OpenTelemetry chosen = theOnly(OpenTelemetry.class);
        openTelemetry = chosen != null ? chosen : OpenTelemetry.noop();
        Object registry = micrometer ? theOnly(MicrometerRecorder.registryType()) : null;
        Recorder meters = Recorder.of(openTelemetry);
        if (registry == null || (meters != null && isBootsFallback(registry))) {
            recorder.sendTo(meters != null ? meters : (metric, value, attributes) -> {});
            return;
        }
        if (meters != null) {
            logger.info(
                    "Hopbound records its metrics to Micrometer. For the OpenTelemetry bean to get them instead, set"
                            + " hopbound.micrometer.enabled=false.");
        }
        recorder.sendTo(new MicrometerRecorder(registry));
    }

    /** Actuator makes this registry when there is no other. It exports nothing. */
    @SuppressWarnings("ReferenceEquality") // It is a question of which bean.
    private boolean isBootsFallback(Object registry) {
        return beans.containsBean(FALLBACK_REGISTRY) && beans.getBean(FALLBACK_REGISTRY) == registry;
    }

    private boolean hasBean(Class<?> type) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false).length > 0;
    }

    private <T> @Nullable T theOnly(Class<T> type) {
        T bean = beans.getBeanProvider(type).getIfUnique();
        if (bean == null && hasBean(type)) {
            logger.warning("Hopbound uses no " + type.getSimpleName() + " bean, since there are several and none is"
                    + " @Primary. Messages are bounded all the same.");
        }
        return bean;
    }

    /** Not a bean, or it would be a candidate wherever the application injects {@code OpenTelemetry}. */
    private class View implements OpenTelemetry {
        @Override
        public TracerProvider getTracerProvider() {
            return new TracerProvider() {
                @Override
                public Tracer get(String scope) {
                    return new LateTracer(source -> source.getTracer(scope));
                }

                @Override
                public Tracer get(String scope, String version) {
                    return new LateTracer(source -> source.getTracer(scope, version));
                }
            };
        }

        /** The hooks are given their propagator. */
        @Override
        public ContextPropagators getPropagators() {
            return ContextPropagators.noop();
        }
    }

    /** The hooks count no sizes unless their telemetry has a meter or is a recorder. */
    private final class MeasuredView extends View implements Recorder {
        @Override
        public void record(Metric metric, double value, Attributes attributes) {
            recorder.record(metric, value, attributes);
        }
    }

    private final class LateTracer implements Tracer {
        private final Function<OpenTelemetry, Tracer> lookUp;
        private volatile @Nullable Entry<OpenTelemetry, Tracer> known;

        LateTracer(Function<OpenTelemetry, Tracer> lookUp) {
            this.lookUp = lookUp;
        }

        @Override
        public SpanBuilder spanBuilder(String name) {
            OpenTelemetry source = openTelemetry;
            Entry<OpenTelemetry, Tracer> tracer = known;
            if (tracer == null || tracer.getKey() != source) {
                tracer = new SimpleImmutableEntry<>(source, lookUp.apply(source));
                known = tracer;
            }
            return tracer.getValue().spanBuilder(name);
        }
    }
}
