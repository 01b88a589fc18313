package dev.hopbound.rocketmq;

import static java.util.Objects.requireNonNull;

import dev.hopbound.Chain;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.internal.core.TracingSettings;
import dev.hopbound.rocketmq.internal.remoting.SendsInFlight;
import io.opentelemetry.api.OpenTelemetry;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** Builds a {@link RocketMqTracing}. A bad value throws at once and names its setting. */
public final class RocketMqTracingBuilder {
    final TracingSettings settings;

    @Nullable
    BiConsumer<MessageExt, Chain> hopListener;

    int maxSendsInFlight = SendsInFlight.MAX_SIZE;

    RocketMqTracingBuilder(OpenTelemetry openTelemetry) {
        settings = new TracingSettings(openTelemetry);
    }

    /**
     * Sets the propagator whose settings the hooks follow. By default it is the Hopbound propagator of the
     * {@code OpenTelemetry}, or if that has none, one with the system's {@code otel.hopbound.*} settings.
     */
    public RocketMqTracingBuilder setPropagator(HopboundPropagator propagator) {
        settings.setPropagator(propagator);
        return this;
    }

    /** Sets the mode of every topic that has none of its own, by default {@link Mode#ENFORCE}. */
    public RocketMqTracingBuilder setMode(Mode mode) {
        settings.setMode(mode);
        return this;
    }

    /** Sets the mode of one topic, named without a namespace. */
    public RocketMqTracingBuilder setMode(String topic, Mode mode) {
        settings.setMode(topic, mode);
        return this;
    }

    /**
     * Sets whether a send is refused when the application's own properties come within 1,024 bytes of the broker's
     * limit. By default Hopbound only warns. A sync send uses up its retries first, and has the refusal as its cause.
     */
    public RocketMqTracingBuilder setStrict(boolean strict) {
        settings.setStrict(strict);
        return this;
    }

    /**
     * Sets whether the hooks only bound what another tracer writes. They then make no spans, and need no SDK:
     * {@link OpenTelemetry#noop()} will do.
     */
    public RocketMqTracingBuilder setBoundOnly(boolean boundOnly) {
        settings.setBoundOnly(boundOnly);
        return this;
    }

    /** Sets whether listeners run with the ids of their trace and chain in SLF4J's MDC. */
    public RocketMqTracingBuilder setMdcEnabled(boolean mdcEnabled) {
        settings.setMdcEnabled(mdcEnabled);
        return this;
    }

    /**
     * Calls {@code listener} for each delivered message whose chain has made more than {@code hops} hops. It runs on the
     * consumer's thread, in that message's trace; what it
     * throws is logged.
     */
    public RocketMqTracingBuilder setHopListener(int hops, BiConsumer<MessageExt, Chain> listener) {
        settings.setListenerHops(hops);
        hopListener = requireNonNull(listener, "listener");
        return this;
    }

    /**
     * Sets how many hops a chain may make before its messages count as a runaway loop. 0 allows any number. By default
     * a chain past 10,000 is only ever logged and counted.
     */
    public RocketMqTracingBuilder setRunawayHops(int hops) {
        settings.setRunawayHops(hops);
        return this;
    }

    /** Sets the same for one topic, named without a namespace. */
    public RocketMqTracingBuilder setRunawayHops(String topic, int hops) {
        settings.setRunawayHops(topic, hops);
        return this;
    }

    /** Sets what becomes of the messages of a runaway loop, by default {@link RunawayAction#LOG}. */
    public RocketMqTracingBuilder setRunawayAction(RunawayAction action) {
        settings.setRunawayAction(action);
        return this;
    }

    /**
     * Applies the {@code otel.hopbound.rocketmq.*} settings that a source has.
     *
     * @param source returns a setting's text, or null if it is not set
     */
    public RocketMqTracingBuilder applySettings(Function<String, @Nullable String> source) {
        settings.apply(source);
        return this;
    }

    /**
     * Returns tracing with these settings. A bad system setting throws here, unless it has been overridden.
     */
    public RocketMqTracing build() {
        settings.check();
        return new RocketMqTracing(this);
    }

    RocketMqTracingBuilder setClock(LongSupplier nanoClock) {
        settings.nanoClock = nanoClock;
        return this;
    }

    RocketMqTracingBuilder setMaxSendsInFlight(int maxSendsInFlight) {
        this.maxSendsInFlight = maxSendsInFlight;
        return this;
    }
}
