package dev.hopbound.rocketmq.internal.remoting;

import static java.util.Objects.requireNonNull;

import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.Outcome;
import dev.hopbound.rocketmq.internal.core.ThreadScope;
import java.util.Collections;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.impl.consumer.DefaultMQPushConsumerImpl;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/**
 * Opens a delivery before a push consumer's listener and closes it afterwards. The client does all on one thread.
 *
 * <p>It calls the after-hooks in the same order as the before-hooks, so scopes that hooks open do not nest, and
 * OpenTelemetry ignores a close that is out of turn. A delivery therefore leaves its thread as soon as the listener
 * returns, before an earlier hook closes its scope; or, if a later hook has one open, in a hook that comes last of all.
 */
public final class ConsumeHook implements ConsumeMessageHook {
    static final String NAME = "HopboundConsumeHook";

    final Receiver receiver;

    @SuppressWarnings("ThreadLocalUsage") // Hooks of different instances must not close each other's deliveries.
    private final ThreadLocal<@Nullable Reception> current = new ThreadLocal<>();

    public ConsumeHook(Receiver receiver) {
        this.receiver = receiver;
    }

    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    public void installOn(DefaultMQPushConsumer consumer) {
        DefaultMQPushConsumerImpl client = consumer.getDefaultMQPushConsumerImpl();
        client.registerFilterMessageHook(new GateInstaller(consumer, this, receiver.warnings));
        client.registerConsumeMessageHook(this);
    }

    /** Returns the delivery that the listener on this thread is in, if that is of this message alone. */
    public @Nullable Delivery listeningTo(MessageExt message) {
        Reception reception = current.get();
        return has(reception, message) && requireNonNull(reception).messages.size() == 1 ? reception.delivery : null;
    }

    /** Opens a delivery of one message, which the caller closes. Returns null if there is nothing to close. */
    public @Nullable Delivery process(String group, MessageExt message) {
        boolean first = !has(current.get(), message) && Pulled.of(message, receiver.parts) == null;
        Reception reception = receiver.open(Collections.singletonList(message), group, null, first);
        if (reception == null) {
            return null;
        }
        receiver.reportUnparked(reception);
        return reception.delivery;
    }

    @Override
    public String hookName() {
        return NAME;
    }

    @Override
    public void consumeMessageBefore(ConsumeMessageContext context) {
        Reception earlier = current.get();
        if (context == null || (earlier != null && earlier.hookContext == context)) {
            return;
        }
        if (earlier != null) {
            close(earlier, Outcome.NONE);
        }
        String group = Namespaces.strip(context.getConsumerGroup(), context.getNamespace());
        Reception reception = receiver.open(context.getMsgList(), group, context, true);
        if (reception != null) {
            current.set(reception);
            reception.delivery.passFatalError();
        }
    }

    @Override
    public void consumeMessageAfter(ConsumeMessageContext context) {
        Reception reception = current.get();
        if (reception == null || reception.hookContext != context) {
            return;
        }
        ThreadScope scope = reception.delivery.scope();
        if (reception.gated && scope != null) {
            return;
        }
        close(reception, outcomeOf(reception, context));
        if (scope != null && scope.isNested() && ClientCalls.isFinishingDelivery()) {
            // A bare hook has no gate, so the earlier hook's close was ignored. The client's threads start with no
            // context.
            ThreadScope.clear(receiver.warnings);
        }
    }

    /** Returns a hook that closes a delivery whose scope a later hook was covering. */
    ConsumeMessageHook closer() {
        return new ConsumeMessageHook() {
            @Override
            public String hookName() {
                return "HopboundCloser";
            }

            @Override
            public void consumeMessageBefore(ConsumeMessageContext context) {}

            @Override
            public void consumeMessageAfter(ConsumeMessageContext context) {
                Reception reception = current.get();
                if (reception != null && reception.hookContext == context) {
                    close(reception, outcomeOf(reception, context));
                }
            }
        };
    }

    /** Returns the reception of this list, if it is open on this thread. */
    @Nullable
    Reception receptionOf(List<MessageExt> messages) {
        Reception reception = current.get();
        return reception != null && reception.messages.equals(messages) ? reception : null;
    }

    private static boolean has(@Nullable Reception reception, MessageExt message) {
        return reception != null && reception.messages.contains(message);
    }

    private void close(Reception reception, Outcome outcome) {
        current.set(null);
        if (outcome != Outcome.SUCCESS) {
            receiver.noteFailure(reception);
        }
        receiver.reportUnparked(reception);
        reception.delivery.close(outcome);
    }

    /** The client passes on that the listener threw, but not what. */
    private static Outcome outcomeOf(Reception reception, ConsumeMessageContext context) {
        if (context.isSuccess()) {
            return reception.partlyAcknowledged ? Outcome.failure("RECONSUME_LATER") : Outcome.SUCCESS;
        }
        String how = context.getProps() == null ? null : context.getProps().get("ConsumeContextType");
        if (how != null && (how.equals("EXCEPTION") || how.equals("RETURNNULL"))) {
            return Outcome.failure(how);
        }
        return Outcome.failure(context.getStatus() != null ? context.getStatus() : "_OTHER");
    }
}
