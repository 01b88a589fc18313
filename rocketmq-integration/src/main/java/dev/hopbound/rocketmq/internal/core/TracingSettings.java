package dev.hopbound.rocketmq.internal.core;

import static java.util.Objects.requireNonNull;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.internal.Settings;
import dev.hopbound.internal.SystemSettings;
import dev.hopbound.internal.trace.Lineage;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RunawayAction;
import io.opentelemetry.api.OpenTelemetry;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** What the builders for both clients collect. It starts from the system's settings, and needs neither client. */
public final class TracingSettings {
    public static final String RUNAWAY_HOPS = "otel.hopbound.rocketmq.runaway.hops";
    public static final String TOPIC_RUNAWAY_HOPS = "otel.hopbound.rocketmq.runaway.topic.hops";
    public static final String RUNAWAY_ACTION = "otel.hopbound.rocketmq.runaway.action";
    static final String MODE = "otel.hopbound.rocketmq.mode";
    static final String TOPIC_MODES = "otel.hopbound.rocketmq.topic.modes";
    static final String STRICT = "otel.hopbound.rocketmq.strict";
    static final String BOUND_ONLY = "otel.hopbound.rocketmq.bound.only";
    static final String MDC = "otel.hopbound.rocketmq.mdc.enabled";

    final OpenTelemetry openTelemetry;
    final Map<String, Mode> topicModes = new HashMap<>();
    final Map<String, Integer> topicRunawayHops = new HashMap<>();

    @Nullable
    HopboundPropagator propagator;

    Mode mode = Mode.ENFORCE;
    public boolean strict;
    boolean boundOnly;
    boolean mdcEnabled;
    int runawayHops = HopLimits.UNSET;
    public RunawayAction runawayAction = RunawayAction.LOG;
    public int listenerHops;
    public LongSupplier nanoClock = System::nanoTime;

    private final SystemSettings system = new SystemSettings();

    public TracingSettings(OpenTelemetry openTelemetry) {
        this.openTelemetry = openTelemetry;
        apply(system.settings());
    }

    public static int checkedHops(String setting, int hops) {
        return Settings.inRange(setting, hops, 0, Lineage.MAX_HOPS - 1);
    }

    public void setPropagator(HopboundPropagator propagator) {
        this.propagator = requireNonNull(propagator, "propagator");
    }

    public void setMode(Mode mode) {
        this.mode = requireNonNull(mode, MODE);
        system.override(MODE);
    }

    public void setMode(String topic, Mode mode) {
        topicModes.put(requireNonNull(topic, TOPIC_MODES), requireNonNull(mode, TOPIC_MODES));
    }

    public void setStrict(boolean strict) {
        this.strict = strict;
        system.override(STRICT);
    }

    public void setBoundOnly(boolean boundOnly) {
        this.boundOnly = boundOnly;
        system.override(BOUND_ONLY);
    }

    public void setMdcEnabled(boolean mdcEnabled) {
        if (mdcEnabled) {
            try {
                Class.forName("org.slf4j.MDC");
            } catch (ClassNotFoundException e) {
                throw new IllegalArgumentException(MDC + " needs slf4j-api on the class path", e);
            }
        }
        this.mdcEnabled = mdcEnabled;
        system.override(MDC);
    }

    public void setRunawayHops(int hops) {
        runawayHops = checkedHops(RUNAWAY_HOPS, hops);
        system.override(RUNAWAY_HOPS);
    }

    public void setRunawayHops(String topic, int hops) {
        topicRunawayHops.put(requireNonNull(topic, TOPIC_RUNAWAY_HOPS), checkedHops(TOPIC_RUNAWAY_HOPS, hops));
    }

    public void setRunawayAction(RunawayAction action) {
        runawayAction = requireNonNull(action, RUNAWAY_ACTION);
        system.override(RUNAWAY_ACTION);
    }

    public void setListenerHops(int hops) {
        listenerHops = checkedHops("setHopListener", hops);
    }

    /** Throws for a bad system setting that has not been overridden. */
    public void check() {
        system.check();
    }

    public void apply(Function<String, @Nullable String> source) {
        apply(new Settings(requireNonNull(source, "source")));
    }

    private void apply(Settings settings) {
        settings.readEnum(MODE, Mode.class, this::setMode);
        readTopicPairs(
                settings,
                TOPIC_MODES,
                "mode",
                (topic, text) -> setMode(topic, Settings.parseEnum(TOPIC_MODES, Mode.class, text)));
        settings.readBoolean(STRICT, this::setStrict);
        settings.readBoolean(BOUND_ONLY, this::setBoundOnly);
        settings.readBoolean(MDC, this::setMdcEnabled);
        settings.readInt(RUNAWAY_HOPS, this::setRunawayHops);
        readTopicPairs(
                settings,
                TOPIC_RUNAWAY_HOPS,
                "hops",
                (topic, text) -> setRunawayHops(topic, Settings.parseInt(TOPIC_RUNAWAY_HOPS, text)));
        settings.readEnum(RUNAWAY_ACTION, RunawayAction.class, this::setRunawayAction);
    }

    private void readTopicPairs(Settings settings, String name, String value, BiConsumer<String, String> setter) {
        settings.readList(name, pairs -> {
            for (String pair : pairs) {
                int equals = pair.indexOf('=');
                if (equals < 1) {
                    throw Settings.invalid(name, "topic=" + value + " pairs", pair);
                }
                setter.accept(
                        pair.substring(0, equals).trim(),
                        pair.substring(equals + 1).trim());
            }
            system.override(name);
        });
    }
}
