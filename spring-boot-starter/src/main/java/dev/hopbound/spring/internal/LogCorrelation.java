package dev.hopbound.spring.internal;

import dev.hopbound.rocketmq.internal.Mdc;
import java.util.Collections;
import java.util.Objects;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.util.ClassUtils;

/**
 * Adds the chain id to Boot's default correlation pattern. It is a listener because Boot 4 moved the interface of
 * environment post-processors.
 */
public final class LogCorrelation implements ApplicationListener<ApplicationEnvironmentPreparedEvent>, Ordered {
    private static final String BRIDGE = "io.micrometer.tracing.otel.bridge.EventListener";

    private static final String PROPERTY = "logging.pattern.correlation";

    /** Boot's defaults. From Boot 4.2 they hold a pattern. */
    private static final String BOOTS_SOURCE = "logCorrelation";

    /** In brackets of its own, so that whatever parses Boot's still finds them. */
    private static final String CHAIN_ID = "%correlationId{" + Mdc.CHAIN_ID + "(32)}";

    /** After the configuration files have been read, and before logging is set up. */
    @Override
    public int getOrder() {
        return LoggingApplicationListener.DEFAULT_ORDER - 1;
    }

    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        ConfigurableEnvironment environment = event.getEnvironment();
        PropertySource<?> boots = environment.getPropertySources().get(BOOTS_SOURCE);
        if (boots != null
                && "true".equalsIgnoreCase(environment.getProperty("logging.expect-correlation-id"))
                && Objects.equals(environment.getProperty(PROPERTY), boots.getProperty(PROPERTY))
                && !environment.containsProperty("LOG_CORRELATION_PATTERN")
                && !"false".equalsIgnoreCase(environment.getProperty(SpringSettings.ENABLED))
                && ClassUtils.isPresent(BRIDGE, event.getSpringApplication().getClassLoader())
                && new GeneralMode(new SpringSettings(environment), () -> null).enforces()) {
            String pattern = Objects.toString(boots.getProperty(PROPERTY), "%correlationId") + CHAIN_ID;
            environment
                    .getPropertySources()
                    .addBefore(
                            BOOTS_SOURCE,
                            new MapPropertySource("hopbound", Collections.singletonMap(PROPERTY, pattern)));
        }
    }
}
