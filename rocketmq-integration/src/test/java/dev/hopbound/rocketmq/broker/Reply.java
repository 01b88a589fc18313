package dev.hopbound.rocketmq.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hopbound.broker.Wait;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.RequestCallback;
import org.apache.rocketmq.client.utils.MessageUtil;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/** The answer to an async request, to wait for. */
public final class Reply implements RequestCallback {
    private final CompletableFuture<Message> reply = new CompletableFuture<>();

    @Override
    public void onSuccess(Message message) {
        // The 5.5.0 client also calls this with no message, once the request is sent.
        if (message != null) {
            reply.complete(message);
        }
    }

    @Override
    public void onException(Throwable cause) {
        reply.completeExceptionally(cause);
    }

    Message await() throws InterruptedException {
        Wait.until("a reply", reply::isDone);
        return reply.join();
    }

    /** The broker knows the way back once the first heartbeat of the client that asked has come. */
    public static void send(DefaultMQProducer producer, MessageExt request, String body) throws Exception {
        // The 4.7.0 broker does not store this, and its own client cannot reply without it.
        if (Version.NAME.equals("4.7.0")) {
            request.getProperties().putIfAbsent("CLUSTER", "DefaultCluster");
        }
        Message reply = MessageUtil.createReplyMessage(request, body.getBytes(UTF_8));
        Wait.until("the broker to know who asked", () -> catchThrowable(() -> producer.send(reply)) == null);
    }
}
