package dev.hopbound.rocketmq.broker;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.rebalance.AllocateMessageQueueAveragely;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.exception.RemotingConnectException;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;

/** Makes a real send go wrong, from a hook that runs after Hopbound's. */
public final class Mishaps {
    private static final int SEND_BACK_REQUEST = 36;
    private static final int SEND_REQUEST = 310;

    private Mishaps() {}

    /** Sends the first attempts to a topic that does not exist. The client retries when the broker says so. */
    static void refuseFirstAttempts(DefaultMQProducer producer, int attempts) {
        AtomicInteger left = new AtomicInteger(attempts);
        refuse(producer, message -> left.getAndDecrement() > 0);
    }

    /** The same, for the first attempt to send each body. */
    static void refuseEachBodyOnce(DefaultMQProducer producer) {
        Set<String> refused = ConcurrentHashMap.newKeySet();
        refuse(producer, message -> refused.add(Messages.bodyOf(message)));
    }

    private static void refuse(DefaultMQProducer producer, Predicate<Message> isRefused) {
        producer.setCreateTopicKey("no-automatic-topics");
        register(
                producer,
                context -> {
                    if (isRefused.test(context.getMessage())) {
                        context.getMessage().setTopic("absent");
                    }
                },
                context -> context.getMessage().setTopic(context.getMq().getTopic()));
    }

    /**
     * Returns a consumer whose send-backs find no broker, so that it sends each retry itself. So many of those attempts
     * find none either. It must not share its connections.
     */
    static DefaultMQPushConsumer consumerThatCannotSendBack(String group, int failedAttempts) {
        AtomicInteger left = new AtomicInteger(failedAttempts);
        RPCHook unreachable = new RPCHook() {
            @Override
            public void doBeforeRequest(String address, RemotingCommand request) {
                int code = request.getCode();
                if (code == SEND_BACK_REQUEST || (code == SEND_REQUEST && left.getAndDecrement() > 0)) {
                    Mishaps.<RuntimeException>throwUnchecked(new RemotingConnectException(address));
                }
            }

            @Override
            public void doAfterResponse(String address, RemotingCommand request, RemotingCommand response) {}
        };
        return new DefaultMQPushConsumer(group, unreachable, new AllocateMessageQueueAveragely());
    }

    @SuppressWarnings("unchecked") // The client tries again only after a checked exception.
    private static <T extends Throwable> void throwUnchecked(Throwable failure) throws T {
        throw (T) failure;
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

    /** Adds a send hook of two callbacks. */
    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    public static void register(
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
