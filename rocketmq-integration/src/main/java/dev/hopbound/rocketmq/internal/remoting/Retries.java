package dev.hopbound.rocketmq.internal.remoting;

import java.util.regex.Pattern;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.jspecify.annotations.Nullable;

/**
 * Tells a retry or a dead letter from a first delivery. Its count is not enough: the client loses that when it needs a
 * second attempt to store one, and {@code hopbound rescue} does not raise it. So the queue that it came from counts too.
 */
final class Retries {
    /** The fifth field of a pop receipt is 0, unless the message came from a retry topic. */
    private static final Pattern RETRY_RECEIPT = Pattern.compile("(?:-?\\d+ ){4}[12] ");

    private Retries() {}

    static boolean isRetry(MessageExt message, @Nullable ConsumeMessageContext hookContext) {
        MessageQueue queue = hookContext == null ? null : hookContext.getMq();
        String source = queue == null ? message.getTopic() : queue.getTopic();
        String receipt = message.getProperty("POP_CK");
        return message.getReconsumeTimes() > 0
                || (source != null && isGroupsOwn(source))
                || (receipt != null && RETRY_RECEIPT.matcher(receipt).lookingAt())
                || hasTopicFromProperty(message);
    }

    private static boolean isGroupsOwn(String topic) {
        return topic.startsWith(MixAll.RETRY_GROUP_TOPIC_PREFIX) || topic.startsWith(MixAll.DLQ_GROUP_TOPIC_PREFIX);
    }

    /** Returns whether the client has replaced the retry topic with the very string that names the original one. */
    @SuppressWarnings("ReferenceEquality") // An equal string may be the application's.
    static boolean hasTopicFromProperty(MessageExt message) {
        String original = message.getProperty(MessageConst.PROPERTY_RETRY_TOPIC);
        return original != null && original == message.getTopic();
    }
}
