package dev.hopbound.spring.internal.actuator;

import dev.hopbound.spring.internal.Coverage;
import dev.hopbound.spring.internal.HopboundAutoConfiguration;
import dev.hopbound.spring.internal.Tracings;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Adds the endpoint where Boot exposes it. Elsewhere no delivery is looked at for it. */
@AutoConfiguration(after = HopboundAutoConfiguration.class)
@ConditionalOnClass(
        name = "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
@ConditionalOnBean(Tracings.class)
public final class HopboundEndpointAutoConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnAvailableEndpoint(endpoint = HopboundEndpoint.class)
    @Conditional(Access.MayRead.class)
    static final class Exposed {
        @Bean
        @Lazy(false)
        HopboundEndpoint hopboundEndpoint(Tracings tracings, Coverage coverage) {
            return new HopboundEndpoint(tracings, coverage);
        }

        @Bean
        @Conditional(Access.MayWrite.class)
        WebOperations hopboundWebOperations(Tracings tracings, Coverage coverage) {
            return new WebOperations(new Controls(tracings, coverage));
        }

        @Bean
        @Conditional(Access.MayWrite.class)
        JmxOperations hopboundJmxOperations(Tracings tracings, Coverage coverage) {
            return new JmxOperations(new Controls(tracings, coverage));
        }
    }
}
