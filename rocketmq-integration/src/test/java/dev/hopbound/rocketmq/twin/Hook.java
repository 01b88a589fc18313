package dev.hopbound.rocketmq.twin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.rocketmq.broker.Messages;
import dev.hopbound.rocketmq.broker.RoundTrip;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageBatch;
import org.apache.rocketmq.common.message.MessageDecoder;

/** What an application's own send or consume hook does. */
enum Hook {
    READS,
    ITERATES,
    WRITES,
    REMOVES_WHILE_ITERATING,
    COPIES_AND_REPLACES_THE_MAP,
    CASTS_TO_HASH_MAP,
    SERIALIZES,
    ENCRYPTS,
    /** Its after-hook closes it. The hooks' owner does both. */
    OPENS_A_SCOPE;

    /** Returns the properties as the hook has read them. */
    @SuppressWarnings("unchecked") // A clone has the type of its original.
    Map<String, String> apply(Message message, Origins origins) throws Exception {
        Map<String, String> properties = message.getProperties();
        Map<String, String> read = new HashMap<>();
        switch (this) {
            case READS:
                properties.keySet().stream()
                        .filter(properties::containsKey)
                        .forEach(key -> read.put(key, message.getProperty(key)));
                read.values().removeIf(Objects::isNull);
                return read;
            case ITERATES:
                properties.forEach(read::put);
                assertThat(properties.values()).containsExactlyInAnyOrderElementsOf(read.values());
                assertThat(properties.size()).isEqualTo(read.size());
                assertThat(properties.equals(read)).isTrue();
                return read;
            case WRITES:
                message.putUserProperty("audited", "yes");
                properties.merge("audits", "I", String::concat);
                break;
            case REMOVES_WHILE_ITERATING:
                properties.entrySet().removeIf(entry -> entry.getKey().matches("customer|KEYS"));
                break;
            case COPIES_AND_REPLACES_THE_MAP:
                origins.give(message, new HashMap<>(properties));
                break;
            case CASTS_TO_HASH_MAP:
                return origins.mapOf(message) instanceof HashMap
                        ? (Map<String, String>) ((HashMap<String, String>) properties).clone()
                        : properties;
            case SERIALIZES:
                if (!(message instanceof MessageBatch)) {
                    assertThat(RoundTrip.JACKSON.of(message).getProperties()).isEqualTo(new HashMap<>(properties));
                    return sameStrings(RoundTrip.KRYO.of(message).getProperties(), properties);
                }
                break;
            case ENCRYPTS:
                encrypt(message);
                break;
            case OPENS_A_SCOPE:
                break;
        }
        return message.getProperties();
    }

    /** {@link Origins} knows a value by its identity, which a serializer loses. */
    private static Map<String, String> sameStrings(Map<String, String> read, Map<String, String> original) {
        Map<String, String> same = new HashMap<>(read);
        same.replaceAll((key, value) -> value.equals(original.get(key)) ? original.get(key) : value);
        return same;
    }

    private static void encrypt(Message message) throws Exception {
        if (message instanceof MessageBatch) {
            List<Message> members = MessageDecoder.decodeMessages(ByteBuffer.wrap(message.getBody()));
            for (Message member : members) {
                encrypt(member);
            }
            message.setBody(MessageDecoder.encodeMessages(members));
        } else {
            message.setBody(("secret(" + Messages.bodyOf(message) + ")").getBytes(UTF_8));
        }
    }
}
