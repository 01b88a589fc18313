package dev.hopbound.rocketmq.internal.grpc;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.rocketmq.client.apis.message.Message;
import org.apache.rocketmq.client.apis.message.MessageView;

/**
 * A gRPC message's properties under the names that the broker stores them by. Spans and sizes then come out as they do for
 * the remoting client, and the tag and keys take up room, as they do at the proxy.
 */
final class GrpcProperties {
    final Map<String, String> user;

    /** What the message holds in fields of its own. It has no key of {@link #user}. */
    final Map<String, String> system = new HashMap<>();

    private GrpcProperties(
            Map<String, String> user,
            Optional<String> tag,
            Collection<String> keys,
            Optional<String> group,
            Optional<Long> deliveryTime) {
        this.user = user;
        tag.ifPresent(value -> add("TAGS", value));
        if (!keys.isEmpty()) {
            add("KEYS", String.join(" ", keys));
        }
        group.ifPresent(value -> add("__SHARDINGKEY", value));
        deliveryTime.ifPresent(value -> add("TIMER_DELIVER_MS", value.toString()));
    }

    static GrpcProperties of(Message message, boolean transactional) {
        GrpcProperties properties = new GrpcProperties(
                message.getProperties(),
                message.getTag(),
                message.getKeys(),
                message.getMessageGroup(),
                message.getDeliveryTimestamp());
        if (transactional) {
            properties.add("TRAN_MSG", "true");
        }
        return properties;
    }

    static GrpcProperties of(MessageView message) {
        GrpcProperties properties = new GrpcProperties(
                message.getProperties(),
                message.getTag(),
                message.getKeys(),
                message.getMessageGroup(),
                message.getDeliveryTimestamp());
        properties.add("UNIQ_KEY", String.valueOf(message.getMessageId()));
        return properties;
    }

    /** Returns a new map of both kinds. */
    Map<String, String> all() {
        Map<String, String> all = new HashMap<>(user);
        all.putAll(system);
        return all;
    }

    private void add(String key, String value) {
        if (!user.containsKey(key)) {
            system.put(key, value);
        }
    }
}
