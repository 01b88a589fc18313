package dev.hopbound.rocketmq;

import static java.util.Objects.requireNonNull;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.Context;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.hook.CheckForbiddenHook;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.impl.consumer.DefaultMQPushConsumerImpl;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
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
 * <p>One instance can serve any number of clients. It is thread-safe and needs no closing. Its hooks never throw, unless
 * {@linkplain RocketMqTracingBuilder#setStrict strict} is on. They write Hopbound's fields only, whichever other
 * propagators are configured.
 *
 * <p>The hooks give a message a new property map and never change the old one, which may be shared. So call
 * {@code getProperties()} again after a send, rather than keep its result.
 */
public final class RocketMqTracing {
    private final Shared shared;
    private final SendsInFlight inFlight;
    private final Inbound inbound;
    private final SendHook sendHook;
    private final ConsumeHook consumeHook;
    private final StrictHook strictHook;
    private final boolean strict;
    private final Object identity = new Object();

    RocketMqTracing(Shared shared, SendsInFlight inFlight, Inbound inbound, boolean strict) {
        this.shared = shared;
        this.inFlight = inFlight;
        this.inbound = inbound;
        this.strict = strict;
        this.sendHook = new SendHook(shared, inFlight, () -> Outbound.DEFAULT_MAX_MESSAGE_SIZE, () -> {});
        this.consumeHook = new ConsumeHook(inbound);
        this.strictHook = new StrictHook(shared, strict);
    }

    /** Returns tracing with the default settings, and any {@code otel.hopbound.*} ones that the system has. */
    public static RocketMqTracing create(OpenTelemetry openTelemetry) {
        return builder(openTelemetry).build();
    }

    /** Returns a builder that starts from the {@code otel.hopbound.*} system properties and environment variables. */
    public static RocketMqTracingBuilder builder(OpenTelemetry openTelemetry) {
        return new RocketMqTracingBuilder(requireNonNull(openTelemetry, "openTelemetry"));
    }

    /**
     * Adds the hooks to a producer that has not started, and makes its async sends run under their caller's context. Set
     * your own async sender executor first. Installing the same tracing again does nothing.
     *
     * @throws IllegalStateException if the producer has started, or has another {@code RocketMqTracing}
     */
    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    public void install(DefaultMQProducer producer) {
        DefaultMQProducerImpl client = requireNonNull(producer, "producer").getDefaultMQProducerImpl();
        if (!Installations.claim(producer, "producer", client.getServiceState(), identity)) {
            return;
        }
        Runnable onAsyncSend =
                shared.boundOnly ? () -> {} : new CallerContextExecutor(client, shared.warnings)::rewrapIfReplaced;
        client.registerSendMessageHook(new SendHook(shared, inFlight, producer::getMaxMessageSize, onAsyncSend));
        if (strict) {
            client.registerCheckForbiddenHook(strictHook);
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
        if (Installations.claim(consumer, "consumer", client.getServiceState(), identity)) {
            client.registerConsumeMessageHook(consumeHook);
        }
    }

    /**
     * Readies a message for a producer with {@code autoBatch} on: compacts it before the client encodes it, and notes the
     * current context as its parent, since another thread may send it.
     *
     * @return the same message
     */
    public Message prepare(Message message) {
        try {
            if (shared.modes.of(message.getTopic()) == Mode.ENFORCE) {
                Map<String, String> given = shared.editor.given(message.getProperties());
                MessageAccessor.setProperties(message, shared.editor.prepare(given, Context.current()));
            }
        } catch (RuntimeException e) {
            shared.warnings.failed("Preparing a message", e);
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
            return new ProcessScope(hooked, null);
        }
        return new ProcessScope(
                inbound.open(Collections.singletonList(message), consumerGroup, null, hooked == null), inbound);
    }

    /** Changes the mode of every topic that has none of its own, from the next message on. */
    public void setMode(Mode mode) {
        shared.modes.set(requireNonNull(mode, "mode"));
    }

    /**
     * Changes the mode of one topic, from the next message on.
     *
     * @param topic its name without a namespace
     * @param mode null to follow the general mode again
     */
    public void setMode(String topic, @Nullable Mode mode) {
        shared.modes.set(requireNonNull(topic, "topic"), mode);
    }

    /**
     * For framework authors: the bare send hook. For async sends to have their caller's context, also wrap the
     * producer's sender executor with {@link Context#taskWrapping(ExecutorService)}.
     */
    public SendMessageHook sendHook() {
        return sendHook;
    }

    /** For framework authors: the bare consume hook. Call its two methods on the listener's thread. */
    public ConsumeMessageHook consumeHook() {
        return consumeHook;
    }

    /** For framework authors: the hook that refuses a send in strict mode. It does nothing otherwise. */
    public CheckForbiddenHook strictHook() {
        return strictHook;
    }
}
