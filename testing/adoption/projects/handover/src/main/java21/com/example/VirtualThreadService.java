package com.example;

import dev.hopbound.rocketmq.ProcessScope;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.context.Context;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/** Delivers and sends on virtual threads. It needs Java 21, so the test has a newer JDK compile and run this file. */
public final class VirtualThreadService {
    /** Each virtual thread that has sent, and each message that it has handled. */
    private static final Queue<WeakReference<Object>> used = new ConcurrentLinkedQueue<>();

    public static void main(String[] args) throws Exception {
        Rounds rounds = new Rounds();
        Consumer<MessageExt> sendNew = onAVirtualThread(rounds::sendNew);
        Consumer<MessageExt> sendCopy = onAVirtualThread(rounds::sendCopy);

        ExecutorService threads = Context.taskWrapping(Executors.newVirtualThreadPerTaskExecutor());
        rounds.listen("wrapped", message -> threads.execute(() -> sendNew.accept(message)));

        ExecutorService bare = Executors.newVirtualThreadPerTaskExecutor();
        rounds.listen("new", message -> bare.execute(() -> sendNew.accept(message)));
        rounds.listen("copy", message -> bare.execute(() -> sendCopy.accept(message)));

        DefaultMQProducer async = rounds.start(asyncProducer());
        rounds.listen(
                "async",
                message ->
                        Rounds.after(message.getTopic(), message.getBody()).ifPresent(next -> sendAsync(async, next)));

        listenOnVirtualThreads(rounds, sendNew);
        rounds.tracing.ifPresent(tracing -> bare.submit(() -> poll(tracing, bare, sendNew)));
        rounds.listen("count", message -> countWhatIsKept());
        System.out.println("Ready.");
    }

    @SuppressWarnings("deprecation")
    private static DefaultMQProducer asyncProducer() {
        DefaultMQProducer producer = new DefaultMQProducer(Rounds.topicOf("async"));
        producer.setAsyncSenderExecutor(Executors.newVirtualThreadPerTaskExecutor());
        producer.getDefaultMQProducerImpl().registerSendMessageHook(new SendMessageHook() {
            @Override
            public String hookName() {
                return "threads";
            }

            @Override
            public void sendMessageBefore(SendMessageContext context) {
                noteUseOf(context.getMessage());
            }

            @Override
            public void sendMessageAfter(SendMessageContext context) {}
        });
        return producer;
    }

    private static void sendAsync(DefaultMQProducer producer, Message message) {
        try {
            producer.send(message, new SendCallback() {
                @Override
                public void onSuccess(SendResult result) {}

                @Override
                public void onException(Throwable e) {
                    System.out.println("An async send failed: " + e);
                }
            });
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** The client has no setting for its listeners' threads. Its pool has none until the test sends a message. */
    @SuppressWarnings("deprecation")
    private static void listenOnVirtualThreads(Rounds rounds, Consumer<MessageExt> listener) throws Exception {
        DefaultMQPushConsumer consumer = rounds.listen("listener", listener);
        Object service = consumer.getDefaultMQPushConsumerImpl().getConsumeMessageService();
        var field = service.getClass().getDeclaredField("consumeExecutor");
        field.setAccessible(true);
        ThreadPoolExecutor pool = (ThreadPoolExecutor) field.get(service);
        pool.setThreadFactory(Thread.ofVirtual().factory());
        pool.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
        pool.allowCoreThreadTimeOut(true);
    }

    private static Void poll(RocketMqTracing tracing, ExecutorService threads, Consumer<MessageExt> handler)
            throws Exception {
        String group = Rounds.topicOf("polled");
        DefaultLitePullConsumer consumer = new DefaultLitePullConsumer(group);
        consumer.setMqClientApiTimeout(Rounds.PATIENCE_MILLIS);
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(Rounds.topicOf("polled"), "*");
        consumer.start();
        while (true) {
            consumer.poll(100)
                    .forEach(message -> threads.execute(() -> {
                        try (ProcessScope scope = tracing.process(group, message)) {
                            handler.accept(message);
                        }
                        if (Context.current() != Context.root()) {
                            System.out.println("A context was left on " + Thread.currentThread());
                        }
                    }));
        }
    }

    private static Consumer<MessageExt> onAVirtualThread(Consumer<MessageExt> handler) {
        return message -> {
            noteUseOf(message);
            handler.accept(message);
        };
    }

    private static void noteUseOf(Message message) {
        if (!Thread.currentThread().isVirtual()) {
            System.out.println("Not a virtual thread: " + Thread.currentThread());
        }
        List.of(Thread.currentThread(), message).forEach(each -> used.add(new WeakReference<>(each)));
    }

    private static void countWhatIsKept() {
        System.gc();
        List<String> kept = used.stream()
                .map(WeakReference::get)
                .filter(each -> each != null)
                .map(each -> each.getClass().getSimpleName())
                .toList();
        System.out.println("Of " + used.size() + " objects, these are kept: " + kept);
    }
}
