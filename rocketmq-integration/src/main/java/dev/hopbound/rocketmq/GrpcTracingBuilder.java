package dev.hopbound.rocketmq;

import static java.util.Objects.requireNonNull;

import dev.hopbound.Chain;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.internal.core.TracingSettings;
import io.opentelemetry.api.OpenTelemetry;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.jspecify.annotations.Nullable;

/** Builds a {@link GrpcTracing}. A bad value throws at once and names its setting. */
public final class GrpcTracingBuilder {
    final TracingSettings settings;

    @Nullable
    BiConsumer<MessageView, Chain> hopListener;

    GrpcTracingBuilder(OpenTelemetry openTelemetry) {
        settings = new TracingSettings(openTelemetry);
    }

    /**
     * Sets the propagator whose settings the wrappers follow. By default it is the Hopbound propagator of the
     * {@code OpenTelemetry}, or if that has none, one with the system's {@code otel.hopbound.*} settings.
     */
    public GrpcTracingBuilder setPropagator(HopboundPropagator propagator) {
        settings.setPropagator(propagator);
        return this;
    }

    /** Sets the mode of every topic that has none of its own, by default {@link Mode#ENFORCE}. */
    public GrpcTracingBuilder setMode(Mode mode) {
        settings.setMode(mode);
        return this;
    }

    /** Sets the mode of one topic. */
    public GrpcTracingBuilder setMode(String topic, Mode mode) {
        settings.setMode(topic, mode);
        return this;
    }

    /**
     * Sets whether a send fails with a {@code ClientException} when the application's own properties come within 1,024
     * bytes of the proxy's limit. By default Hopbound only warns.
     */
    public GrpcTracingBuilder setStrict(boolean strict) {
        settings.setStrict(strict);
        return this;
    }

    /**
     * Sets whether the wrappers only bound what another tracer has written. They then make no spans, and need no SDK:
     * {@link OpenTelemetry#noop()} will do.
     */
    public GrpcTracingBuilder setBoundOnly(boolean boundOnly) {
        settings.setBoundOnly(boundOnly);
        return this;
    }

    /** Sets whether a message is processed with the ids of its trace and chain in SLF4J's MDC. */
    public GrpcTracingBuilder setMdcEnabled(boolean mdcEnabled) {
        settings.setMdcEnabled(mdcEnabled);
        return this;
    }

    /**
     * Calls {@code listener} for each delivered message whose chain has made more than {@code hops} hops. It runs on the
     * receiving thread, in that message's trace; what it throws is
     * logged.
     */
    public GrpcTracingBuilder setHopListener(int hops, BiConsumer<MessageView, Chain> listener) {
        settings.setListenerHops(hops);
        hopListener = requireNonNull(listener, "listener");
        return this;
    }

    /**
     * Sets how many hops a chain may make before its messages count as a runaway loop, which is logged and counted. 0 allows any number. By default
     * a chain past 10,000 is only ever logged and counted.
     */
    public GrpcTracingBuilder setRunawayHops(int hops) {
        settings.setRunawayHops(hops);
        return this;
    }

    /** Sets the same for one topic. */
    public GrpcTracingBuilder setRunawayHops(String topic, int hops) {
        settings.setRunawayHops(topic, hops);
        return this;
    }

    /**
     * Applies the {@code otel.hopbound.rocketmq.*} settings that a source has.
     *
     * @param source returns a setting's text, or null if it is not set
     */
    public GrpcTracingBuilder applySettings(Function<String, @Nullable String> source) {
        settings.apply(source);
        return this;
    }

    /** Returns tracing with these settings. A bad system setting throws here, unless it has been overridden. */
    public GrpcTracing build() {
        settings.check();
        return new GrpcTracing(this);
    }
}
