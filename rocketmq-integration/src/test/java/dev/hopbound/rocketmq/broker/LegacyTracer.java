package dev.hopbound.rocketmq.broker;

import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.producer.DefaultMQProducer;

/** An in-house hierarchical tracer: it notes the consumed path on the thread, and sends it on one level longer. */
final class LegacyTracer implements SendMessageHook, ConsumeMessageHook {
    private static final ThreadLocal<String> PATH = new ThreadLocal<>();

    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    static void install(DefaultMQProducer producer) {
        producer.getDefaultMQProducerImpl().registerSendMessageHook(new LegacyTracer());
    }

    @SuppressWarnings("deprecation")
    static void install(DefaultMQPushConsumer consumer) {
        consumer.getDefaultMQPushConsumerImpl().registerConsumeMessageHook(new LegacyTracer());
    }

    @Override
    public String hookName() {
        return "LegacyTracer";
    }

    @Override
    public void consumeMessageBefore(ConsumeMessageContext context) {
        PATH.set(context.getMsgList().get(0).getProperty(Messages.RPC_ID));
    }

    @Override
    public void consumeMessageAfter(ConsumeMessageContext context) {
        PATH.remove();
    }

    @Override
    public void sendMessageBefore(SendMessageContext context) {
        if (PATH.get() != null) {
            context.getMessage().putUserProperty(Messages.RPC_ID, PATH.get() + ".1");
        }
    }

    @Override
    public void sendMessageAfter(SendMessageContext context) {}
}
