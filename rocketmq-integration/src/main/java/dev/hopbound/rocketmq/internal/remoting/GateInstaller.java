package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.Warnings;
import dev.hopbound.rocketmq.internal.runaway.DeadLetters;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.hook.FilterMessageContext;
import org.apache.rocketmq.client.hook.FilterMessageHook;
import org.apache.rocketmq.client.impl.consumer.ConsumeMessageService;
import org.apache.rocketmq.client.impl.consumer.DefaultMQPushConsumerImpl;

/**
 * Puts a {@link GatedListener} before a push consumer's listener, and the hook that closes deliveries after all others.
 *
 * <p>No hook can keep a message from the listener and also have it retried, or see how much of a list the listener has
 * acknowledged. The listener may be registered after {@code install()}, and {@code start()} hands it to services that have
 * no setter for it, so their field is set by reflection. This is a filter hook only because those run before the first
 * message is handed on, while no thread reads the list of hooks; it filters nothing.
 */
final class GateInstaller implements FilterMessageHook {
    private final DefaultMQPushConsumer consumer;
    private final ConsumeHook hook;
    private final Warnings warnings;
    private volatile boolean done;

    GateInstaller(DefaultMQPushConsumer consumer, ConsumeHook hook, Warnings warnings) {
        this.consumer = consumer;
        this.hook = hook;
        this.warnings = warnings;
    }

    @Override
    public String hookName() {
        return "HopboundRunawayGate";
    }

    @Override
    public void filterMessage(FilterMessageContext context) {
        if (!done) {
            installOnce();
        }
    }

    @SuppressWarnings("deprecation") // There is no other way to the services.
    private synchronized void installOnce() {
        try {
            if (done) {
                return;
            }
            DefaultMQPushConsumerImpl client = consumer.getDefaultMQPushConsumerImpl();
            client.registerConsumeMessageHook(hook.closer());
            // A broadcasting consumer has no retries, and each of its instances would park a copy.
            DeadLetters deadLetters = isBroadcasting() ? null : new DeadLetters(consumer, warnings);
            GatedListener gate = new GatedListener(hook, deadLetters, warnings);
            for (Field field : fieldsOf(client, ConsumeMessageService.class)) {
                Object service = field.get(client);
                if (service != null) {
                    wrap(service, MessageListenerConcurrently.class, gate::concurrently);
                    wrap(service, MessageListenerOrderly.class, gate::orderly);
                }
            }
            EarlyFold.installOn(client, hook.receiver);
        } catch (Throwable e) {
            warnings.failed("Wrapping the listener", e);
        } finally {
            done = true;
        }
    }

    /** The enum is in another package from 5.0 on, so a direct call would link against one version only. */
    private boolean isBroadcasting() throws ReflectiveOperationException {
        Object model = DefaultMQPushConsumer.class.getMethod("getMessageModel").invoke(consumer);
        return "BROADCASTING".equals(((Enum<?>) model).name());
    }

    private static <L> void wrap(Object service, Class<L> type, UnaryOperator<L> gate) throws IllegalAccessException {
        for (Field field : fieldsOf(service, type)) {
            field.set(service, gate.apply(type.cast(field.get(service))));
        }
    }

    /** Goes by type, since names differ between versions: from 5.0 on, pop has a service of its own. */
    private static List<Field> fieldsOf(Object owner, Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Field field : owner.getClass().getDeclaredFields()) {
            if (field.getType() == type) {
                field.setAccessible(true);
                fields.add(field);
            }
        }
        return fields;
    }
}
