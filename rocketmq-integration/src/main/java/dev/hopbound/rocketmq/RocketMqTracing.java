package dev.hopbound.rocketmq;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.Version;
import dev.hopbound.rocketmq.internal.StarterAccess;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.Context;
import java.util.Collection;
import java.util.Collections;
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
 * <p>The hooks give a message a new property map and never change the old one, which may be shared. So call
 * {@code getProperties()} again after a send, rather than keep its result. Sends of one {@code Message} object take
 * turns, so that none stores another's context.
 */
public final class RocketMqTracing {
    static {
        StarterAccess.set(new Access());
    }

    private final Drafts drafts;
    private final Role role;
    private final TracingParts parts;
    private final PerTopic<Mode> modes;
    private final Warnings warnings;
    private final Inbound inbound;
    private final SendHook sendHook;
    private final ConsumeHook consumeHook;
    private final StrictHook strictHook;
    private final Installations.Owner identity = new Installations.Owner();

    RocketMqTracing(RocketMqTracingBuilder builder) {
        TracingSettings settings = builder.settings;
        parts = new TracingParts(settings, PropertyLimit.BROKER);
        warnings = parts.warnings;
        drafts = parts.drafts;
        modes = parts.modes;
        role = parts.role;
        Metrics metrics = parts.metrics;
        SendsInFlight inFlight = new SendsInFlight(settings.nanoClock, builder.maxSendsInFlight);
        sendHook = new SendHook(new Outbound(drafts, role, warnings), modes, metrics, inFlight, warnings);
        inbound = new Inbound(
                parts, settings.mdcEnabled, new HopWatch<>(parts, settings.listenerHops, builder.hopListener));
        consumeHook = new ConsumeHook(inbound);
        strictHook = new StrictHook(drafts, modes, warnings, settings.strict);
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
     * Adds the hooks to a producer that has not started, and makes its async sends run under their caller's context. Set
     * your own async sender executor first; one of a class that you could cast it to is left in place, with a warning.
     * Installing the same tracing again does nothing.
     *
     * @throws IllegalStateException if the producer has started, or has another {@code RocketMqTracing}
     */
    public void install(DefaultMQProducer producer) {
        install(producer, false);
    }

    /** @param idle whether the producer is known to send nothing, which is as safe as not having started */
    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    private void install(DefaultMQProducer producer, boolean idle) {
        DefaultMQProducerImpl client = requireNonNull(producer, "producer").getDefaultMQProducerImpl();
        ServiceState state = idle ? ServiceState.CREATE_JUST : client.getServiceState();
        if (!Installations.claim(producer, "producer", state, identity)) {
            return;
        }
        CallerContextExecutor executor = role.hop() > 0 ? new CallerContextExecutor(client, warnings) : null;
        if (executor != null) {
            executor.install();
        }
        client.registerSendMessageHook(new SendHook(sendHook, producer, executor));
        strictHook.installOn(producer);
    }

    /**
     * Adds the hook to a push consumer that has not started. Installing the same tracing again does nothing.
     *
     * @throws IllegalStateException if the consumer has started, or has another {@code RocketMqTracing}
     */
    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    public void install(DefaultMQPushConsumer consumer) {
        DefaultMQPushConsumerImpl client = requireNonNull(consumer, "consumer").getDefaultMQPushConsumerImpl();
        if (Installations.claim(consumer, "consumer", client.getServiceState(), identity)) {
            client.registerFilterMessageHook(new GateInstaller(consumer, consumeHook, parts));
            client.registerConsumeMessageHook(consumeHook);
        }
    }

    /**
     * Readies a message that another thread may send, as with {@code autoBatch}: compacts it before the client encodes
     * it, and notes the current context as the parent of its next send.
     *
     * @return the same message
     */
    public Message prepare(Message message) {
        try {
            String topic = Namespaces.strip(message.getTopic(), null);
            if (modes.of(topic) == Mode.ENFORCE) {
                drafts.compact(message, drafts.open(Drafts.propertiesOf(message)), EditMemory.Kind.PREPARED);
                if (!PreparedCaller.note(message, ThreadScope.current(warnings))) {
                    warnings.preparedTwice(topic);
                }
            }
        } catch (Throwable e) {
            warnings.failed("Preparing a message", e);
        }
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
     * Compacts a message and makes a consumer span for it current, until the scope is closed. For pull and lite-pull
     * consumers, and for each message of a push listener's list, so that it is resent under its own chain. Off
     * the listener's thread, such a message counts as delivered again.
     */
    public ProcessScope process(String consumerGroup, MessageExt message) {
        Delivery hooked = consumeHook.deliveryOf(message);
        if (hooked != null && hooked.messages.size() == 1) {
            return new ProcessScope(hooked, false);
        }
        Delivery delivery = inbound.open(Collections.singletonList(message), consumerGroup, null, hooked == null);
        if (delivery != null) {
            inbound.reportUnparked(delivery);
        }
        if (delivery != null && delivery.hasFatalError()) {
            // The caller gets the error, and so no scope to close.
            delivery.close(Outcome.NONE);
        }
        return new ProcessScope(delivery, true);
    }

    /** Changes the mode of every topic that has none of its own, from the next message on. */
    public void setMode(Mode mode) {
        modes.set(requireNonNull(mode, "mode"));
    }

    /**
     * Changes the mode of one topic, from the next message on.
     *
     * @param topic its name without a namespace
     * @param mode null to follow the general mode again
     */
    public void setMode(String topic, @Nullable Mode mode) {
        modes.set(requireNonNull(topic, "topic"), mode);
    }

    /** Changes how many hops a chain may make on every topic that has no limit of its own. 0 allows any number. */
    public void setRunawayHops(int hops) {
        parts.setRunawayHops(hops);
    }

    /**
     * Changes how many hops a chain may make on one topic.
     *
     * @param hops 0 for any number, or null to follow the general limit again
     */
    public void setRunawayHops(String topic, @Nullable Integer hops) {
        parts.setRunawayHops(topic, hops);
    }

    /** Changes what becomes of the messages of a runaway loop, from the next ones that a consumer fetches. */
    public void setRunawayAction(RunawayAction action) {
        parts.runawayAction = requireNonNull(action, TracingSettings.RUNAWAY_ACTION);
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

    private static final class Access extends StarterAccess {
        @Override
        public void installOnIdle(Object tracing, DefaultMQProducer producer) {
            ((RocketMqTracing) tracing).install(producer, true);
        }

        @Override
        public void markAsBean(Object tracing) {
            ((RocketMqTracing) tracing).identity.isStarters = true;
        }

        @Override
        public boolean enforcesByDefault(Object tracing) {
            return ((RocketMqTracing) tracing).modes.general() == Mode.ENFORCE;
        }

        @Override
        public void closeAsFailed(Object processScope, String status) {
            ((ProcessScope) processScope).close(Outcome.failure(status));
        }
    }
}
