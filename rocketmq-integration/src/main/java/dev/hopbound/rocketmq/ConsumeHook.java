package dev.hopbound.rocketmq;

import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** Opens a delivery before a push consumer's listener and closes it afterwards. The client does all on one thread. */
final class ConsumeHook implements ConsumeMessageHook {
    private final Inbound inbound;

    @SuppressWarnings("ThreadLocalUsage") // Hooks of different instances must not close each other's deliveries.
    private final ThreadLocal<@Nullable Open> current = new ThreadLocal<>();

    ConsumeHook(Inbound inbound) {
        this.inbound = inbound;
    }

    @Override
    public String hookName() {
        return "HopboundConsumeHook";
    }

    @Override
    public void consumeMessageBefore(ConsumeMessageContext context) {
        Open earlier = current.get();
        if (context == null || (earlier != null && earlier.context == context)) {
            return;
        }
        if (earlier != null) {
            close(earlier, "no_outcome");
        }
        String group = Names.withoutNamespace(context.getConsumerGroup(), context.getNamespace());
        Delivery delivery = inbound.open(context.getMsgList(), group, context.getNamespace(), true);
        if (delivery != null) {
            current.set(new Open(context, delivery));
        }
    }

    @Override
    public void consumeMessageAfter(ConsumeMessageContext context) {
        Open open = current.get();
        if (open != null && open.context == context) {
            close(open, context.isSuccess() ? null : errorTypeOf(context));
        }
    }

    /** Returns the delivery that the listener on this thread is in, if that has this message. */
    @Nullable
    Delivery deliveryOf(MessageExt message) {
        Open open = current.get();
        return open != null && open.delivery.messages.contains(message) ? open.delivery : null;
    }

    private void close(Open open, @Nullable String errorType) {
        current.set(null);
        inbound.close(open.delivery, errorType);
    }

    /** The client passes on that the listener threw, but not what. */
    private static String errorTypeOf(ConsumeMessageContext context) {
        String how = context.getProps() == null ? null : context.getProps().get("ConsumeContextType");
        if (how != null && (how.equals("EXCEPTION") || how.equals("RETURNNULL"))) {
            return how;
        }
        return context.getStatus() != null ? context.getStatus() : "_OTHER";
    }

    private static final class Open {
        final ConsumeMessageContext context;
        final Delivery delivery;

        Open(ConsumeMessageContext context, Delivery delivery) {
            this.context = context;
            this.delivery = delivery;
        }
    }
}
