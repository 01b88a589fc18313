package dev.hopbound.rocketmq;

import dev.hopbound.rocketmq.internal.Bookkeeping;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** Topics and groups as the application names them. RocketMQ's own helper moved between 4.x and 5.x. */
final class Names {
    private Names() {}

    static String withoutNamespace(@Nullable String name, @Nullable String namespace) {
        if (name == null) {
            return "";
        }
        return namespace != null
                        && !namespace.isEmpty()
                        && name.startsWith(namespace)
                        && name.startsWith("%", namespace.length())
                ? name.substring(namespace.length() + 1)
                : name;
    }

    static Bookkeeping bookkeepingOf(Message message, String topic) {
        if (topic.startsWith("%RETRY%") || topic.startsWith("%DLQ%")) {
            return Bookkeeping.CURRENT;
        }
        return message instanceof MessageExt ? Bookkeeping.CONSUMED_MESSAGE : Bookkeeping.NEW_MESSAGE;
    }
}
