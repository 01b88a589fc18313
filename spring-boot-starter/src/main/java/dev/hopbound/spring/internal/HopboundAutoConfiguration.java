package dev.hopbound.spring.internal;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.internal.Version;
import dev.hopbound.sdk.HopboundSdk;
import dev.hopbound.spring.internal.telemetry.LateTelemetry;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;

/** Makes the propagator and what all clients share, and joins Boot's tracing. */
@AutoConfiguration(
        beforeName = {
            HopboundAutoConfiguration.BOOT_3 + "OpenTelemetryTracingAutoConfiguration",
            HopboundAutoConfiguration.BOOT_4 + "OpenTelemetryTracingAutoConfiguration"
        })
@ConditionalOnProperty(name = SpringSettings.ENABLED, matchIfMissing = true)
public final class HopboundAutoConfiguration {
    static final String BOOT_3 = "org.springframework.boot.actuate.autoconfigure.tracing.";
    static final String BOOT_4 = "org.springframework.boot.micrometer.tracing.opentelemetry.autoconfigure.";

    private static final String SDK = "io.opentelemetry.sdk.trace.SdkTracerProvider";

    @Bean
    @ConditionalOnMissingBean
    HopboundPropagator hopboundPropagator(Environment environment) {
        Version.require("hopbound-spring-boot-starter", Version.AT_COMPILE_TIME);
        SpringSettings settings = new SpringSettings(environment);
        settings.checkEnabled();
        return HopboundPropagator.builder().applySettings(settings).build();
    }

    @Bean
    @ConditionalOnMissingBean
    ContextPropagators hopboundContextPropagators(
            HopboundPropagator hopbound, ObjectProvider<TextMapPropagator> all, GeneralMode mode) {
        TextMapPropagator others = TextMapPropagator.composite(
                all.orderedStream().filter(other -> other != hopbound).collect(Collectors.toList()));
        return ContextPropagators.create(new PropagatorOverlay(hopbound, others, mode));
    }

    @Bean
    static PropagatorPrecedence hopboundPropagatorPrecedence() {
        return new PropagatorPrecedence();
    }

    @Bean
    static Tracings hopboundTracings(Environment environment) {
        return new Tracings(new SpringSettings(environment));
    }

    @Bean
    GeneralMode hopboundGeneralMode(Environment environment, Tracings tracings) {
        SpringSettings settings = new SpringSettings(environment);
        // Here, since an application may replace the propagator's bean.
        settings.warnOfMisspeltLongNames();
        return new GeneralMode(settings, tracings::leading);
    }

    @Bean
    static LateTelemetry hopboundTelemetry(ListableBeanFactory beans, Environment environment) {
        Version.require("hopbound-spring-boot-starter", Version.AT_COMPILE_TIME);
        return new LateTelemetry(beans, new SpringSettings(environment).isMicrometerEnabled());
    }

    @Bean
    Coverage hopboundCoverage(ApplicationContext context) {
        return new Coverage(context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.context.ContextRegistry")
    static final class OtherThreads {
        @Bean
        @Lazy(false)
        DisposableBean hopboundChainAccessor(GeneralMode mode) {
            return ChainAccessor.serve(mode);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.slf4j.MDC")
    static final class Logs {
        @Bean
        @Lazy(false)
        DisposableBean hopboundMdc(GeneralMode mode, Tracings tracings) {
            return MdcStorage.serve(mode, tracings);
        }
    }

    /** Ordered first, so that it never undoes a sampler that the application's own customizer sets. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {SDK, BOOT_3 + "SdkTracerProviderBuilderCustomizer"})
    static final class Boot3Tracing {
        @Bean
        @Order(Ordered.HIGHEST_PRECEDENCE)
        org.springframework.boot.actuate.autoconfigure.tracing.SdkTracerProviderBuilderCustomizer hopboundSdkParts(
                ListableBeanFactory beans) {
            return builder -> SdkParts.add(builder, beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {SDK, BOOT_4 + "SdkTracerProviderBuilderCustomizer"})
    static final class Boot4Tracing {
        @Bean
        @Order(Ordered.HIGHEST_PRECEDENCE)
        org.springframework.boot.micrometer.tracing.opentelemetry.autoconfigure.SdkTracerProviderBuilderCustomizer
                hopboundSdkParts(ListableBeanFactory beans) {
            return builder -> SdkParts.add(builder, beans);
        }
    }

    /** Apart from the outer class, which must load without the SDK. */
    private static final class SdkParts {
        private static final Logger logger = Logger.getLogger(HopboundAutoConfiguration.class.getName());

        static void add(SdkTracerProviderBuilder builder, ListableBeanFactory beans) {
            builder.addSpanProcessor(HopboundSdk.spanProcessor());
            Sampler sampler = beans.getBeanProvider(Sampler.class).getIfUnique();
            if (sampler == null) {
                // Of several, Boot takes the one that has its parameter's name.
                sampler = beans.getBeansOfType(Sampler.class).get("sampler");
            }
            if (sampler != null) {
                builder.setSampler(HopboundSdk.sampler(sampler));
            } else {
                logger.warning("Hopbound cannot tell which Sampler bean is in use. Wrap it with HopboundSdk.sampler(),"
                        + " or a chain may lose its sampling decision at the depth cap.");
            }
        }
    }
}
