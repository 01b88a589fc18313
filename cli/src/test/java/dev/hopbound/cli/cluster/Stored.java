package dev.hopbound.cli.cluster;

import java.nio.ByteBuffer;
import java.util.Map;

/** Makes messages as a broker would have stored them. */
public final class Stored {
    private static final Broker BROKER = new Broker("a", true, "127.0.0.1:1", "c");

    private Stored() {}

    public static StoredMessage message(String topic, long offset, long storedAt, Map<String, String> properties) {
        String position = Long.toHexString(offset | 1L << 62).replaceFirst("4", "0");
        ByteBuffer nothing = ByteBuffer.allocate(0);
        return new StoredMessage(
                new Queue(topic, BROKER, 0),
                offset,
                offset + 1,
                1,
                properties,
                properties,
                new StoredMessage.Envelope(position, 0, 0, storedAt, storedAt, 0),
                nothing,
                nothing);
    }
}
