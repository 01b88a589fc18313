package dev.hopbound.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Iterator;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;

/** A serializer that names the value's type in a header, and edits headers in each way that there is. */
public final class Typed implements Serializer<Object> {
    @Override
    public byte[] serialize(String topic, Object value) {
        return value.toString().getBytes(UTF_8);
    }

    @Override
    public byte[] serialize(String topic, Headers headers, Object value) {
        Records.add(headers.remove("type"), "type", value.getClass().getSimpleName());
        for (Iterator<Header> each = headers.iterator(); each.hasNext(); ) {
            if (each.next().key().equals("draft")) {
                each.remove();
            }
        }
        return serialize(topic, value);
    }
}
