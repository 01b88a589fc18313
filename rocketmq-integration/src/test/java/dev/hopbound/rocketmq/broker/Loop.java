package dev.hopbound.rocketmq.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Locale;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.exception.RemotingException;

/**
 * The listener of a service that sends each message again until its chain has made so many sends. A body is the chain's
 * name and its count of sends at a fixed width, so the application adds nothing to the size.
 */
final class Loop implements Listening.Listener {
    /** What the producer threw. The listener fails then, as a service's would. */
    final Inbox<Exception> refusals = new Inbox<>();

    private final DefaultMQProducer producer;
    private final Resend resend;
    private final Delay delay;
    private final int sends;

    Loop(DefaultMQProducer producer, Resend resend, Delay delay, int sends) {
        this.producer = producer;
        this.resend = resend;
        this.delay = delay;
        this.sends = sends;
    }

    static String firstBody(String chain) {
        return body(chain, 1);
    }

    static String chainOf(Message message) {
        String body = Messages.bodyOf(message);
        return body.substring(0, body.indexOf('#'));
    }

    static int sendsOf(Message message) {
        String body = Messages.bodyOf(message);
        return Integer.parseInt(body.substring(body.indexOf('#') + 1));
    }

    static List<MessageExt> chain(String name, List<MessageExt> stored) {
        return stored.stream().filter(message -> chainOf(message).equals(name)).collect(toList());
    }

    @Override
    public boolean onMessages(List<MessageExt> messages) throws InterruptedException {
        MessageExt consumed = messages.get(0);
        int sent = sendsOf(consumed);
        try {
            if (sent < sends) {
                producer.send(delay.applyTo(
                        resend.of(consumed, body(chainOf(consumed), sent + 1).getBytes(UTF_8))));
            }
            return true;
        } catch (MQBrokerException | MQClientException | RemotingException e) {
            refusals.add(e);
            return false;
        }
    }

    static String body(String chain, int sent) {
        return String.format(Locale.ROOT, "%s#%04d", chain, sent);
    }
}
