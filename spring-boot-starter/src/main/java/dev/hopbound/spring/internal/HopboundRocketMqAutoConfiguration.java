package dev.hopbound.spring.internal;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.RocketMqTracingBuilder;
import dev.hopbound.spring.RocketMqTracingCustomizer;
import dev.hopbound.spring.internal.telemetry.LateTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import java.util.Set;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Gives the hooks to the remoting client. It follows rocketmq-spring, for {@link ExtendedTemplates}. */
@AutoConfiguration(afterName = "org.apache.rocketmq.spring.autoconfigure.RocketMQAutoConfiguration")
@ConditionalOnClass(name = Coverage.REMOTING_CLIENT)
@ConditionalOnProperty(name = SpringSettings.ENABLED, matchIfMissing = true)
public final class HopboundRocketMqAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean
    RocketMqTracing rocketMqTracing(
            Environment environment,
            HopboundPropagator propagator,
            LateTelemetry telemetry,
            ObjectProvider<RocketMqTracingCustomizer> customizers) {
        SpringSettings settings = new SpringSettings(environment);
        settings.rejectAllBut(propertyNames(settings));
        RocketMqTracingBuilder builder = RocketMqTracing.builder(telemetry.view())
                .setPropagator(propagator)
                .applySettings(settings);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return builder.build();
    }

    @Bean
    static ClientBeans hopboundClientBeans(BeanFactory beans) {
        return new ClientBeans(beans);
    }

    static Set<String> propertyNames(SpringSettings settings) {
        return settings.namesWith(RocketMqTracing.builder(OpenTelemetry.noop())::applySettings);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.apache.rocketmq.spring.core.RocketMQTemplate")
    static final class RocketMqSpring {
        @Bean
        static RocketMqSpringBeans hopboundRocketMqSpringBeans(BeanFactory beans) {
            return new RocketMqSpringBeans(ClientBeans.installer(beans));
        }

        @Bean
        ExtendedTemplates hopboundExtendedTemplates(ListableBeanFactory beans) {
            return new ExtendedTemplates(beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = StreamBindings.BINDER)
    static final class CloudStream {
        @Bean
        StreamBindings hopboundStreamBindings(BeanFactory beans) {
            return new StreamBindings(ClientBeans.installer(beans));
        }

        @Bean
        static PolledSources hopboundPolledSources(BeanFactory beans) {
            return new PolledSources(ClientBeans.installer(beans));
        }
    }
}
