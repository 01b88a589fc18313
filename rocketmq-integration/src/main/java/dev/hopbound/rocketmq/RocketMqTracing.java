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
import dev.hopbound.rocketmq.internal.remoting.CallerContextExecutor;
import dev.hopbound.rocketmq.internal.remoting.ConsumeHook;
import dev.hopbound.rocketmq.internal.remoting.Installations;
import dev.hopbound.rocketmq.internal.remoting.PullHook;
import dev.hopbound.rocketmq.internal.remoting.Receiver;
import dev.hopbound.rocketmq.internal.remoting.SendHook;
import dev.hopbound.rocketmq.internal.remoting.SendsInFlight;
import dev.hopbound.rocketmq.internal.remoting.StrictHook;
import dev.hopbound.rocketmq.internal.runaway.HopWatch;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.Context;
import java.util.Collection;
import java.util.Set;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.hook.CheckForbiddenHook;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.impl.consumer.DefaultMQPushConsumerImpl;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.ServiceState;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/**
 * Traces RocketMQ producers and consumers, and makes sure that a resent message is never larger than the time before.
 *
 * <pre>{@code
 * RocketMqTracing tracing = RocketMqTracing.create(openTelemetry);
 * tracing.install(producer);
 * tracing.install(consumer);
 * }</pre>
 *
 * <p>One instance can serve any number of clients. It is thread-safe and needs no closing. At run time it throws
 * nothing but errors that are fatal to the JVM, unless {@linkplain RocketMqTracingBuilder#setStrict strict} is on. The hooks write Hopbound's fields only, whichever other
 * propagators are configured.
 *
 * <p>Tracing fields belong to one send. The {@code Message} that you send keeps its own properties, in its own map, and
 * does not show them.
 */
public final class RocketMqTracing {
    static {
        TracingAccess.provide(RocketMqTracing.class, tracing -> tracing.access);
    }

    private final TracingParts parts;
    private final Receiver receiver;
    private final HopWatch<MessageExt> hopWatch;
    private final SendHook sendHook;
    private final ConsumeHook consumeHook;
    private final StrictHook strictHook;
    private final TracingAccess access;

    RocketMqTracing(RocketMqTracingBuilder builder) {
        TracingSettings settings = builder.settings;
        parts = new TracingParts(settings, PropertyLimit.BROKER);
        hopWatch = new HopWatch<>(settings, builder.hopListener, parts);
        sendHook = new SendHook(parts, new SendsInFlight(settings.nanoClock, builder.maxSendsInFlight));
        receiver = new Receiver(new Inbound(parts, settings), hopWatch, parts);
        consumeHook = new ConsumeHook(receiver);
        strictHook = new StrictHook(parts, settings.strict);
        access = new PartsAccess(parts, settings, hopWatch::action);
    }

    /** Returns tracing with the default settings, and any {@code otel.hopbound.*} ones that the system has. */
    public static RocketMqTracing create(OpenTelemetry openTelemetry) {
        return builder(openTelemetry).build();
    }

    /** Returns a builder that starts from the {@code otel.hopbound.*} system properties and environment variables. */
    public static RocketMqTracingBuilder builder(OpenTelemetry openTelemetry) {
        Version.require("hopbound-rocketmq", Version.AT_COMPILE_TIME);
        return new RocketMqTracingBuilder(requireNonNull(openTelemetry, "openTelemetry"));
    }

    /**
     * Adds the hooks to a producer that has not started, and gives its async sends their caller's span and baggage. An
     * async sender executor of a class that you could cast it to is left in place, with a warning. Installing the same
     * tracing again only takes up an executor that was set since.
     *
     * @throws IllegalStateException if the producer has started, or has another {@code RocketMqTracing}
     */
    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    public void install(DefaultMQProducer producer) {
        DefaultMQProducerImpl client = requireNonNull(producer, "producer").getDefaultMQProducerImpl();
        if (Installations.claim(producer, "producer", client.getServiceState(), this)) {
            sendHook.installOn(producer);
            strictHook.installOn(producer);
        } else {
            CallerContextExecutor.renewOn(client);
        }
    }

    /**
     * Adds the hook to a push consumer that has not started. Installing the same tracing again does nothing.
     *
     * @throws IllegalStateException if the consumer has started, or has another {@code RocketMqTracing}
     */
    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    public void install(DefaultMQPushConsumer consumer) {
        DefaultMQPushConsumerImpl client = requireNonNull(consumer, "consumer").getDefaultMQPushConsumerImpl();
        if (Installations.claim(consumer, "consumer", client.getServiceState(), this)) {
            consumeHook.installOn(consumer);
            hopWatch.warnIfActionIsIdle();
        }
    }

    /**
     * Adds the hook to a lite pull consumer, which may have started. Each message that {@code poll} returns is compacted
     * and gets a consumer span. A send of that message or of its properties continues its context, on any
     * thread. A send of its body alone continues its chain, without baggage. No context becomes current; {@link #process} does that.
     *
     * @throws IllegalStateException if the consumer has another {@code RocketMqTracing}
     */
    public void install(DefaultLitePullConsumer consumer) {
        if (Installations.claim(requireNonNull(consumer, "consumer"), "consumer", null, this)) {
            PullHook.installOn(consumer, receiver);
        }
    }

    /**
     * Does for a pull consumer that has not started what {@link #install(DefaultLitePullConsumer)} does for a lite one.
     *
     * @throws IllegalStateException if the consumer has started, or has another {@code RocketMqTracing}
     */
    @SuppressWarnings("deprecation") // It is still in use.
    public void install(org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer) {
        ServiceState state = requireNonNull(consumer, "consumer")
                .getDefaultMQPullConsumerImpl()
                .getServiceState();
        if (Installations.claim(consumer, "consumer", state, this)) {
            PullHook.installOn(consumer, receiver);
        }
    }

    /**
     * Readies a message for an async executor that was left in place, or for a bare hook: folds a long path in its properties before
     * the client encodes them, and notes the current context as the parent of its next send.
     *
     * @return the same message
     */
    public Message prepare(Message message) {
        sendHook.prepare(message);
        return message;
    }

    /**
     * Compacts the messages of a batch. The client encodes a batch before any hook runs, and throws on an oversized
     * member.
     *
     * @return the same collection
     */
    public Collection<Message> prepare(Collection<Message> messages) {
        if (messages != null) {
            messages.forEach(this::prepare);
        }
        return messages;
    }

    /**
     * Compacts a message and adds a consumer span for it to the current context, until the scope is closed. Use it
     * for a pulled message, or for one of a push listener's list, so that your spans, logs and new messages are in its
     * chain. Off the listener's thread, a message of a list counts as delivered again.
     */
    public ProcessScope process(String consumerGroup, MessageExt message) {
        Delivery hooked = consumeHook.listeningTo(message);
        return hooked != null
                ? new ProcessScope(hooked, false)
                : new ProcessScope(consumeHook.process(consumerGroup, message), true);
    }

    /** Changes the mode of every topic that has none of its own, from the next message on. */
    public void setMode(Mode mode) {
        parts.modes.set(requireNonNull(mode, "mode"));
    }

    /**
     * Changes the mode of one topic, from the next message on.
     *
     * @param topic its name without a namespace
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

    /** Changes what becomes of the messages of a runaway loop, from the next ones that a consumer fetches. */
    public void setRunawayAction(RunawayAction action) {
        hopWatch.setAction(action);
    }

    /**
     * Has this instance's consumers dead-letter every message of one chain, whatever the limits and the action are. It
     * holds for topics in enforce mode, until {@link #releaseChain} or a restart.
     *
     * @param id the chain's id, its legacy trace id, or the id of the trace that it is in
     * @throws IllegalArgumentException if that can be no id
     * @throws IllegalStateException if 1,000 chains are parked already
     */
    public void parkChain(String id) {
        hopWatch.parked.park(id);
    }

    /** Lets a chain's messages through again, and returns whether it was parked. Its dead letters stay where they are. */
    public boolean releaseChain(String id) {
        return hopWatch.parked.release(id);
    }

    /** Returns the ids that are parked at this moment, in lower case. */
    public Set<String> getParkedChains() {
        return hopWatch.parked.ids();
    }

    /**
     * For framework authors: the bare send hook. For async sends to have their caller's context, also wrap the
     * producer's sender executor with {@link Context#taskWrapping(ExecutorService)}.
     */
    public SendMessageHook sendHook() {
        return sendHook;
    }

    /**
     * For framework authors: the bare consume hook. Call its two methods on the listener's thread. It logs and counts a
     * runaway loop, but cannot keep a message from the listener.
     */
    public ConsumeMessageHook consumeHook() {
        return consumeHook;
    }

    /** For framework authors: the hook that refuses a send in strict mode. It does nothing otherwise. */
    public CheckForbiddenHook strictHook() {
        return strictHook;
    }
}
