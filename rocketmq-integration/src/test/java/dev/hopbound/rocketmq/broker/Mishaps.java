package dev.hopbound.rocketmq.broker;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.producer.DefaultMQProducer;

/** Makes a real send go wrong, from a hook that runs after Hopbound's. */
final class Mishaps {
    private Mishaps() {}

    /** Sends the first attempts to a topic that does not exist. The client retries when the broker says so. */
    static void refuseFirstAttempts(DefaultMQProducer producer, int attempts) {
        producer.setCreateTopicKey("no-automatic-topics");
        AtomicInteger left = new AtomicInteger(attempts);
        register(
                producer,
                context -> {
                    if (left.getAndDecrement() > 0) {
                        context.getMessage().setTopic("absent");
                    }
                },
                context -> context.getMessage().setTopic(context.getMq().getTopic()));
    }

    /** Uses up a send's time before it reaches the network. */
    static void stall(DefaultMQProducer producer, long millis) {
        register(
                producer,
                context -> {
                    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
                    while (end - System.nanoTime() > 0) {
                        LockSupport.parkNanos(end - System.nanoTime());
                    }
                },
                context -> {});
    }

    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    private static void register(
            DefaultMQProducer producer, Consumer<SendMessageContext> before, Consumer<SendMessageContext> after) {
        producer.getDefaultMQProducerImpl().registerSendMessageHook(new SendMessageHook() {
            @Override
            public String hookName() {
                return "Mishap";
            }

            @Override
            public void sendMessageBefore(SendMessageContext context) {
                before.accept(context);
            }

            @Override
            public void sendMessageAfter(SendMessageContext context) {
                after.accept(context);
            }
        });
    }
}
