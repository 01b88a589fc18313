package dev.hopbound.agent;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizer;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizerProvider;
import java.util.logging.Level;

/** Says so if the agent is too old. It looks for the newest method needed, as a vendor's agent has its own numbering. */
public final class AgentVersionCheck implements AutoConfigurationCustomizerProvider {
    @Override
    public void customize(AutoConfigurationCustomizer customizer) {
        try {
            Span.class.getMethod("addLink", SpanContext.class);
        } catch (NoSuchMethodException e) {
            AgentLog.log.log(
                    Level.SEVERE,
                    "Hopbound's extension needs version 2.3.0 or later of the OpenTelemetry Java agent. Upgrade the"
                            + " agent or remove the extension: with this one, hooks or spans will be missing",
                    null);
        }
    }
}
