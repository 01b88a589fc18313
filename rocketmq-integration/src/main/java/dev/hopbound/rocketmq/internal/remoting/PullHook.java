package dev.hopbound.rocketmq.internal.remoting;

import java.util.List;
import java.util.function.Supplier;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.hook.FilterMessageContext;
import org.apache.rocketmq.client.hook.FilterMessageHook;
import org.apache.rocketmq.client.impl.consumer.DefaultLitePullConsumerImpl;
import org.apache.rocketmq.common.message.MessageExt;

/** Takes in the messages of a pull consumer as the application gets them. It filters nothing. */
@SuppressWarnings("deprecation") // The older pull consumer is still in use.
public final class PullHook implements FilterMessageHook {
    private final Receiver receiver;
    private final ClientConfig consumer;
    private final Supplier<String> group;

    private PullHook(Receiver receiver, ClientConfig consumer, Supplier<String> group) {
        this.receiver = receiver;
        this.consumer = consumer;
        this.group = group;
    }

    /** This consumer calls no consume hook for a pull with a callback. */
    public static void installOn(
            org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer, Receiver receiver) {
        consumer.getDefaultMQPullConsumerImpl()
                .registerFilterMessageHook(new PullHook(receiver, consumer, consumer::getConsumerGroup));
    }

    /**
     * This consumer fetches thousands of messages ahead, and drops them on a seek or a rebalance. Its hooks run then, if
     * its version has any. So the messages are taken in as {@code poll} takes them from its cache.
     */
    public static void installOn(DefaultLitePullConsumer consumer, Receiver receiver) {
        PullHook hook = new PullHook(receiver, consumer, consumer::getConsumerGroup);
        Tap.onPoll(Fields.get(consumer, "defaultLitePullConsumerImpl"), "consumeRequestCache", polled -> {
            DefaultLitePullConsumerImpl.ConsumeRequest request = (DefaultLitePullConsumerImpl.ConsumeRequest) polled;
            if (!request.getProcessQueue().isDropped()) {
                hook.receive(request.getMessageExts());
            }
        });
    }

    @Override
    public String hookName() {
        return "HopboundPullHook";
    }

    @Override
    public void filterMessage(FilterMessageContext context) {
        receive(context.getMsgList());
    }

    private void receive(List<MessageExt> messages) {
        String namespace = consumer.getNamespace();
        String name = Namespaces.strip(group.get(), namespace);
        for (MessageExt message : messages) {
            try {
                receiver.receivePulled(message, name, namespace);
            } catch (Error fatal) {
                // The client swallows it from a hook too. Passed on, it would cost the application the whole list.
            }
        }
    }
}
