package dev.hopbound.agent;

import io.opentelemetry.javaagent.extension.instrumentation.InstrumentationModule;
import io.opentelemetry.javaagent.extension.instrumentation.TypeInstrumentation;
import io.opentelemetry.javaagent.extension.instrumentation.internal.ExperimentalInstrumentationModule;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import java.util.List;

/** The agent's way in. {@code otel.instrumentation.hopbound.enabled=false} switches it off. */
public final class HopboundInstrumentationModule extends InstrumentationModule
        implements ExperimentalInstrumentationModule {
    public HopboundInstrumentationModule() {
        super("hopbound");
    }

    /** Whoever adds this jar wants it, even where the agent's own instrumentations are off by default. */
    @Override
    public boolean defaultEnabled() {
        return true;
    }

    /** The same for the older agents, which ask this way. */
    @Override
    @SuppressWarnings("deprecation")
    public boolean defaultEnabled(ConfigProperties config) {
        return true;
    }

    /** Nothing is injected into the application, whose own Hopbound or Caffeine may be of another version. */
    @Override
    public HelperClassStrategy helperClassStrategy() {
        return HelperClassStrategy.ISOLATED;
    }

    /** The same for the agents that know no such strategy. They would put the advice in, and it would find no class. */
    public boolean isIndyModule() {
        return true;
    }

    @Override
    public List<TypeInstrumentation> typeInstrumentations() {
        return ClientInstrumentation.all();
    }
}
