package dev.hopbound.rocketmq;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.Version;
import dev.hopbound.rocketmq.internal.TracingAccess;
import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.Inbound;
import dev.hopbound.rocketmq.internal.core.PartsAccess;
import dev.hopbound.rocketmq.internal.core.PropertyLimit;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import dev.hopbound.rocketmq.internal.core.TracingSettings;
import dev.hopbound.rocketmq.internal.grpc.GrpcReceiver;
import dev.hopbound.rocketmq.internal.grpc.ProducerWrapper;
import dev.hopbound.rocketmq.internal.grpc.SimpleConsumerWrapper;
import dev.hopbound.rocketmq.internal.grpc.Unacknowledged;
import dev.hopbound.rocketmq.internal.grpc.Wrapper;
import dev.hopbound.rocketmq.internal.runaway.HopWatch;
import io.opentelemetry.api.OpenTelemetry;
import org.apache.rocketmq.client.apis.consumer.MessageListener;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * Traces RocketMQ's gRPC client, {@code rocketmq-client-java}, and makes sure that a resent message is never larger than
 * the time before. It has the spans, metrics, modes and settings of {@link RocketMqTracing}, keeps within the proxy's
 * 16 KiB and 128 properties, and does not need the remoting client.
 *
 * <pre>{@code
 * GrpcTracing tracing = GrpcTracing.create(openTelemetry);
 * Producer producer = tracing.wrap(producerBuilder.build());
 * consumerBuilder.setMessageListener(tracing.wrap(group, listener));
 * }</pre>
 *
 * <p>The application gets the client's own {@code MessageView}, with its properties as they are stored. A long path is
 * folded when a wrapped producer sends it.
 *
 * <p>One instance can serve any number of clients. It is thread-safe and needs no closing. At run time it throws
 * nothing but errors that are fatal to the JVM, unless {@linkplain GrpcTracingBuilder#setStrict strict} is on.
 */
public final class GrpcTracing {
    static {
        TracingAccess.provide(GrpcTracing.class, tracing -> tracing.access);
    }

    private final TracingParts parts;
    private final boolean strict;
    private final HopWatch<MessageView> hopWatch;
    private final Inbound inbound;
    private final GrpcReceiver receiver;
    private final Unacknowledged unacknowledged;
    private final TracingAccess access;

    GrpcTracing(GrpcTracingBuilder builder) {
        TracingSettings settings = builder.settings;
        parts = new TracingParts(settings, PropertyLimit.PROXY);
        strict = settings.strict;
        hopWatch = new HopWatch<>(settings, builder.hopListener, parts);
        inbound = new Inbound(parts, settings);
        receiver = new GrpcReceiver(inbound, hopWatch, parts.warnings);
        unacknowledged = new Unacknowledged(settings.nanoClock);
        access = new PartsAccess(parts, settings, hopWatch::action);
    }

    /** Returns tracing with the default settings, and any {@code otel.hopbound.*} ones that the system has. */
    public static GrpcTracing create(OpenTelemetry openTelemetry) {
        return builder(openTelemetry).build();
    }

    /** Returns a builder that starts from the {@code otel.hopbound.*} system properties and environment variables. */
    public static GrpcTracingBuilder builder(OpenTelemetry openTelemetry) {
        Version.require("hopbound-rocketmq", Version.AT_COMPILE_TIME);
        return new GrpcTracingBuilder(requireNonNull(openTelemetry, "openTelemetry"));
    }

    /**
     * Returns a producer that traces and bounds every send. The {@code Message} that it is given does not change. A
     * producer that is wrapped already is returned as it is, and keeps the tracing that wrapped it.
     */
    public Producer wrap(Producer producer) {
        return Wrapper.isWrapped(requireNonNull(producer, "producer"))
                ? producer
                : new ProducerWrapper(producer, parts, strict).as(Producer.class);
    }

    /** Returns a push consumer's listener that runs this one under a consumer span. Wrapping twice doubles no span. */
    public MessageListener wrap(String consumerGroup, MessageListener listener) {
        requireNonNull(consumerGroup, "consumerGroup");
        requireNonNull(listener, "listener");
        return message -> receiver.consume(consumerGroup, message, listener);
    }

    /**
     * Returns a consumer that starts a consumer span for each message that it receives, and ends it when the message is
     * acknowledged. Use {@link #process} to make that span current. A consumer that is wrapped already is returned as it
     * is.
     */
    public SimpleConsumer wrap(SimpleConsumer consumer) {
        return Wrapper.isWrapped(requireNonNull(consumer, "consumer"))
                ? consumer
                : new SimpleConsumerWrapper(consumer, receiver, unacknowledged, parts.warnings)
                        .as(SimpleConsumer.class);
    }

    /**
     * Makes a message's consumer span current until the scope is closed, which ends it. That is the span which this
     * tracing's wrapper of a {@code SimpleConsumer} has started, on whichever thread, or else a new one. Inside a wrapped
     * listener it is the listener's own span, which goes on.
     */
    public ProcessScope process(String consumerGroup, MessageView message) {
        Delivery delivery = GrpcReceiver.listeningTo(message);
        if (delivery != null) {
            return new ProcessScope(delivery, false);
        }
        delivery = unacknowledged.take(message);
        if (delivery != null) {
            inbound.resume(delivery);
        } else {
            delivery = receiver.open(consumerGroup, message);
        }
        return new ProcessScope(delivery, true);
    }

    /** Changes the mode of every topic that has none of its own, from the next message on. */
    public void setMode(Mode mode) {
        parts.modes.set(requireNonNull(mode, "mode"));
    }

    /**
     * Changes the mode of one topic, from the next message on.
     *
     * @param mode null to follow the general mode again
     */
    public void setMode(String topic, @Nullable Mode mode) {
        parts.modes.set(requireNonNull(topic, "topic"), mode);
    }

    /** Changes how many hops a chain may make on every topic that has no limit of its own. 0 allows any number. */
    public void setRunawayHops(int hops) {
        hopWatch.limits.set(hops);
    }

    /**
     * Changes how many hops a chain may make on one topic.
     *
     * @param hops 0 for any number, or null to follow the general limit again
     */
    public void setRunawayHops(String topic, @Nullable Integer hops) {
        hopWatch.limits.set(topic, hops);
    }
}
