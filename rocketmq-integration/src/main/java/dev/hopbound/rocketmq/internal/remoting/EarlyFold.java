package dev.hopbound.rocketmq.internal.remoting;

import java.util.List;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.impl.consumer.DefaultMQPushConsumerImpl;

/**
 * Folds a delivery's paths ahead of the consume hooks that were registered before Hopbound's. Another tracer's would
 * otherwise note the long path, and its send hook could write that over the anchor.
 */
final class EarlyFold implements ConsumeMessageHook {
    /** It reads through a propagator, which records on its span the path that it folds. */
    private static final String OPEN_TELEMETRYS = "OpenTelemetryConsumeMessageTraceHook";

    private final Receiver receiver;

    private EarlyFold(Receiver receiver) {
        this.receiver = receiver;
    }

    /** Call it while no thread reads the list of hooks. */
    @SuppressWarnings("unchecked")
    static void installOn(DefaultMQPushConsumerImpl client, Receiver receiver) {
        List<ConsumeMessageHook> hooks = (List<ConsumeMessageHook>) Fields.get(client, "consumeMessageHookList");
        int first = OPEN_TELEMETRYS.equals(hooks.get(0).hookName()) ? 1 : 0;
        if (!ConsumeHook.NAME.equals(hooks.get(first).hookName())) {
            hooks.add(first, new EarlyFold(receiver));
        }
    }

    @Override
    public String hookName() {
        return "HopboundEarlyFold";
    }

    @Override
    public void consumeMessageBefore(ConsumeMessageContext context) {
        receiver.foldEarly(context.getMsgList(), Namespaces.strip(context.getConsumerGroup(), context.getNamespace()));
    }

    @Override
    public void consumeMessageAfter(ConsumeMessageContext context) {}
}
