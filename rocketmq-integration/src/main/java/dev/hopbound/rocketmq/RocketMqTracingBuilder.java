package dev.hopbound.rocketmq;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.hopbound.Chain;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.internal.Lineage;
import dev.hopbound.internal.Settings;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** Builds a {@link RocketMqTracing}. A bad value throws at once and names its setting. */
public final class RocketMqTracingBuilder {
    private static final String MODE = "otel.hopbound.rocketmq.mode";
    private static final String TOPIC_MODES = "otel.hopbound.rocketmq.topic.modes";
    private static final String STRICT = "otel.hopbound.rocketmq.strict";
    private static final String BOUND_ONLY = "otel.hopbound.rocketmq.bound.only";
    private static final String MDC = "otel.hopbound.rocketmq.mdc.enabled";

    private final OpenTelemetry openTelemetry;
    private final Map<String, Mode> topicModes = new HashMap<>();
    private TextMapPropagator propagator;
    private Mode mode = Mode.ENFORCE;
    private boolean strict;
    private boolean boundOnly;
    private boolean mdcEnabled;
    private int hopThreshold;
    private @Nullable BiConsumer<MessageExt, Chain> hopListener;
    private int maxSendsInFlight = SendsInFlight.MAX_SIZE;
    private Ticker clock = Ticker.systemTicker();

    RocketMqTracingBuilder(OpenTelemetry openTelemetry) {
        this.openTelemetry = openTelemetry;
        this.propagator = openTelemetry.getPropagators().getTextMapPropagator();
        applySettings(Settings::fromSystem);
    }

    /**
     * Sets the propagator whose settings the hooks follow. By default it is the Hopbound propagator of the
     * {@code OpenTelemetry}, or if that has none, one with the system's {@code otel.hopbound.*} settings.
     */
    public RocketMqTracingBuilder setPropagator(HopboundPropagator propagator) {
        this.propagator = requireNonNull(propagator, "propagator");
        return this;
    }

    /** Sets the mode of every topic that has none of its own, by default {@link Mode#ENFORCE}. */
    public RocketMqTracingBuilder setMode(Mode mode) {
        this.mode = requireNonNull(mode, MODE);
        return this;
    }

    /** Sets the mode of one topic, named without a namespace. */
    public RocketMqTracingBuilder setMode(String topic, Mode mode) {
        topicModes.put(requireNonNull(topic, TOPIC_MODES), requireNonNull(mode, TOPIC_MODES));
        return this;
    }

    /**
     * Sets whether a send is refused when the application's own properties come within 1,024 bytes of the broker's
     * limit. By default Hopbound only warns. A sync send uses up its retries first, and has the refusal as its cause.
     */
    public RocketMqTracingBuilder setStrict(boolean strict) {
        this.strict = strict;
        return this;
    }

    /**
     * Sets whether the hooks only bound what another tracer writes. They then make no spans, and need no SDK:
     * {@link OpenTelemetry#noop()} will do.
     */
    public RocketMqTracingBuilder setBoundOnly(boolean boundOnly) {
        this.boundOnly = boundOnly;
        return this;
    }

    /** Sets whether listeners run with {@code trace_id}, {@code chain_id} and {@code rpcId} in SLF4J's MDC. */
    public RocketMqTracingBuilder setMdcEnabled(boolean mdcEnabled) {
        if (mdcEnabled) {
            try {
                Class.forName("org.slf4j.MDC");
            } catch (ClassNotFoundException e) {
                throw new IllegalArgumentException(MDC + " needs slf4j-api on the class path", e);
            }
        }
        this.mdcEnabled = mdcEnabled;
        return this;
    }

    /**
     * Calls {@code listener} for each delivered message whose chain has made more than {@code hops} hops, since a
     * runaway loop no longer stops by itself. It runs on the consumer's thread; what it throws is logged.
     */
    public RocketMqTracingBuilder setHopListener(int hops, BiConsumer<MessageExt, Chain> listener) {
        this.hopThreshold = Settings.inRange("setHopListener", hops, 0, Lineage.MAX_HOPS - 1);
        this.hopListener = requireNonNull(listener, "listener");
        return this;
    }

    /**
     * Applies the {@code otel.hopbound.rocketmq.*} settings that a source has.
     *
     * @param source returns a setting's text, or null if it is not set
     */
    public RocketMqTracingBuilder applySettings(Function<String, @Nullable String> source) {
        Settings settings = new Settings(requireNonNull(source, "source"));
        settings.readEnum(MODE, Mode.class, this::setMode);
        settings.readList(TOPIC_MODES, pairs -> pairs.forEach(this::readTopicMode));
        settings.readBoolean(STRICT, this::setStrict);
        settings.readBoolean(BOUND_ONLY, this::setBoundOnly);
        settings.readBoolean(MDC, this::setMdcEnabled);
        return this;
    }

    /** Returns tracing with these settings. */
    public RocketMqTracing build() {
        Shared shared = new Shared(openTelemetry, propagator, new Modes(mode, topicModes), boundOnly, clock);
        return new RocketMqTracing(
                shared,
                new SendsInFlight(clock, maxSendsInFlight),
                new Inbound(shared, mdcEnabled, hopThreshold, hopListener),
                strict);
    }

    RocketMqTracingBuilder setClock(Ticker clock) {
        this.clock = clock;
        return this;
    }

    RocketMqTracingBuilder setMaxSendsInFlight(int maxSendsInFlight) {
        this.maxSendsInFlight = maxSendsInFlight;
        return this;
    }

    private void readTopicMode(String pair) {
        int equals = pair.indexOf('=');
        if (equals < 1) {
            throw Settings.invalid(TOPIC_MODES, "topic=mode pairs", pair);
        }
        setMode(
                pair.substring(0, equals).trim(),
                Settings.parseEnum(
                        TOPIC_MODES, Mode.class, pair.substring(equals + 1).trim()));
    }
}
