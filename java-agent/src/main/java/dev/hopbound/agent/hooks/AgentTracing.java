package dev.hopbound.agent.hooks;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.agent.AgentLog;
import dev.hopbound.agent.AgentSettings;
import dev.hopbound.agent.ChainsMXBean;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.internal.SettingsProbe;
import dev.hopbound.internal.text.SettingText;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.RocketMqTracingBuilder;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The extension's own hooks, made from the agent's telemetry and settings, and the choice of who makes the spans. */
final class AgentTracing implements ChainsMXBean {
    private static final String BOUND_ONLY = "otel.hopbound.rocketmq.bound.only";
    private static final String SEMCONV =
            "io.opentelemetry.javaagent.shaded.instrumentation.api.internal.SemconvStability";

    private final RocketMqTracing full;
    private final RocketMqTracing boundOnly;
    private final String boundOnlySetting = SettingText.unquoted(Objects.toString(AgentSettings.get(BOUND_ONLY), ""));
    private final Set<String> otherFormatsFields = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** Throws on a bad setting, and names it. */
    AgentTracing(OpenTelemetry agent) {
        TextMapPropagator configured = agent.getPropagators().getTextMapPropagator();
        Map<String, String> itsSettings = SettingsProbe.ask(configured);
        HopboundPropagator propagator = HopboundPropagator.builder()
                .applySettings(itsSettings.isEmpty() ? AgentSettings::get : itsSettings::get)
                .build();
        RocketMqTracingBuilder builder = RocketMqTracing.builder(new WatchedTelemetry(agent))
                .setPropagator(propagator)
                .applySettings(AgentSettings::get);
        full = builder.setBoundOnly(false).build();
        boundOnly = builder.setBoundOnly(true).build();
        otherFormatsFields.addAll(configured.fields());
        propagator.fields().forEach(otherFormatsFields::remove);
        if (itsSettings.isEmpty()) {
            AgentLog.log.warnOnceAMinute(
                    "The agent's propagators do not include hopbound. RocketMQ messages are bounded"
                            + " all the same, but other spans get no chain id, and HTTP and RPC calls count no hop");
        } else if (!isThisCopy(configured)) {
            AgentLog.log.warnOnceAMinute(
                    "The agent took the hopbound propagator from another extension jar, so chain ids"
                            + " and sampling decisions are lost at the depth cap. Keep only hopbound-agent.jar");
        }
    }

    RocketMqTracing hooks(boolean makingSpans) {
        return makingSpans ? full : boundOnly;
    }

    @Override
    public void park(String id) {
        full.parkChain(id);
        boundOnly.parkChain(id);
    }

    @Override
    public boolean release(String id) {
        boundOnly.releaseChain(id);
        return full.releaseChain(id);
    }

    @Override
    public Set<String> getParked() {
        return full.getParkedChains();
    }

    /** Returns why the hooks must make no spans, or null if they make them. */
    @Nullable
    String reasonToOnlyBound(boolean agentHasHook) {
        if (!boundOnlySetting.isEmpty()) {
            return Boolean.parseBoolean(boundOnlySetting) ? BOUND_ONLY + " is set" : null;
        }
        if (agentHasHook && !otherFormatsFields.isEmpty()) {
            return "only the agent's hook writes " + otherFormatsFields;
        }
        // The agent then traces a batch before any hook runs.
        return agentHasHook && usesStableConventions() ? "the agent is set to the stable messaging conventions" : null;
    }

    /** Another jar's propagator keeps what it extracts under a context key of its own. */
    private static boolean isThisCopy(TextMapPropagator configured) {
        @SuppressWarnings("deprecation") // keys() is still abstract.
        TextMapGetter<Map<String, String>> getter = new TextMapGetter<Map<String, String>>() {
            @Override
            public Iterable<String> keys(Map<String, String> fields) {
                return fields.keySet();
            }

            @Override
            public @Nullable String get(@Nullable Map<String, String> fields, String key) {
                return fields == null ? null : fields.get(key);
            }
        };
        Map<String, String> sample = Collections.singletonMap("uber-trace-id", "1:1:0:1");
        return ReceivedState.from(configured.extract(Context.root(), sample, getter)) != null;
    }

    /** The agent's class is not among those that an extension can compile against. */
    private static boolean usesStableConventions() {
        try {
            return (Boolean) Class.forName(SEMCONV)
                    .getMethod("emitStableMessagingSemconv")
                    .invoke(null);
        } catch (ReflectiveOperationException agentWithoutThem) {
            return false;
        }
    }
}
