package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.internal.Settings;
import dev.hopbound.internal.SettingsProbe;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RunawayAction;
import dev.hopbound.rocketmq.internal.RecentChains;
import dev.hopbound.rocketmq.internal.TracingAccess;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives the starter its view of one tracing's parts. */
public final class PartsAccess extends TracingAccess {
    private final TracingParts parts;
    private final boolean strict;
    private final boolean boundOnly;
    private final boolean mdcEnabled;
    private final Supplier<RunawayAction> action;

    public PartsAccess(TracingParts parts, TracingSettings settings, Supplier<RunawayAction> action) {
        this.parts = parts;
        this.strict = settings.strict;
        this.boundOnly = settings.boundOnly;
        this.mdcEnabled = settings.mdcEnabled;
        this.action = action;
    }

    @Override
    public Map<String, String> settings() {
        Map<String, String> all = new TreeMap<>(SettingsProbe.ask(parts.propagator));
        all.replaceAll((name, value) -> value.replaceFirst(",$", ""));
        all.computeIfPresent(Settings.PATH_POLICY, (name, policy) -> typed(policy));
        all.put(TracingSettings.MODE, typed(generalMode()));
        all.put(TracingSettings.TOPIC_MODES, pairs(topicModes()));
        all.put(TracingSettings.STRICT, typed(strict));
        all.put(TracingSettings.BOUND_ONLY, typed(boundOnly));
        all.put(TracingSettings.MDC, typed(mdcEnabled));
        int hops = parts.hopLimits.limits.general();
        all.put(TracingSettings.RUNAWAY_HOPS, hops == HopLimits.UNSET ? "" : typed(hops));
        all.put(TracingSettings.TOPIC_RUNAWAY_HOPS, pairs(parts.hopLimits.limits.topics()));
        all.put(TracingSettings.RUNAWAY_ACTION, typed(action.get()));
        return all;
    }

    @Override
    public boolean isMdcEnabled() {
        return mdcEnabled;
    }

    @Override
    public Mode generalMode() {
        return parts.modes.general();
    }

    @Override
    public Map<String, Mode> topicModes() {
        return parts.modes.topics();
    }

    @Override
    public void setMode(Mode mode) {
        parts.modes.set(mode);
    }

    @Override
    public void setMode(String topic, @Nullable Mode mode) {
        parts.modes.set(topic, mode);
    }

    @Override
    public void reportTo(RecentChains chains) {
        parts.recentChains = chains;
    }

    private static String pairs(Map<String, ?> byTopic) {
        return byTopic.entrySet().stream()
                .map(pair -> pair.getKey() + '=' + typed(pair.getValue()))
                .collect(Collectors.joining(","));
    }

    private static String typed(Object value) {
        return value.toString().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
