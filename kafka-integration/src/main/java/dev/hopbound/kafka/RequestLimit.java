package dev.hopbound.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.internal.text.SettingText;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The size above which a producer refuses a record, headers included. Tracing must not take a record over it.
 *
 * <p>An interceptor runs before the serializers, and is never shown what they write. So it can tell a record's size only
 * if they are Kafka's own and no interceptor follows, or if the application has stated a maximum.
 */
final class RequestLimit {
    static final String MAX_SERIALIZED_BYTES = "otel.hopbound.kafka.max.serialized.bytes";

    private static final String PLAIN_SERIALIZERS = "org\\.apache\\.kafka\\.common\\.serialization\\."
            + "(String|ByteArray|ByteBuffer|Bytes|Boolean|Short|Integer|Long|Float|Double|UUID|Void)Serializer";
    private static final long UNSTATED = Long.MAX_VALUE;

    /** The most that the client adds for a batch's header, and for a record's own lengths and offsets. */
    private static final int RECORD_OVERHEAD = 61 + 21 + 2 * 5;

    /** Of a number, or of a UUID as text in the widest encoding. */
    private static final int MAX_SCALAR_BYTES = 4 * 37;

    private final long maxBytes;
    private final long maxSerializedBytes;
    private final boolean measurable;

    RequestLimit(Map<String, ?> config) {
        maxBytes = Math.min(size(config, "max.request.size", 1 << 20), size(config, "buffer.memory", 32 << 20));
        maxSerializedBytes = size(config, MAX_SERIALIZED_BYTES, UNSTATED);
        measurable = isPlain(config, "key.") && isPlain(config, "value.") && isLastInterceptor(config);
    }

    boolean knowsSizes() {
        return measurable || maxSerializedBytes != UNSTATED;
    }

    /** Whether the record is sure to pass with these headers, if it passes with its own. */
    boolean admits(ProducerRecord<?, ?> record, Headers edited) {
        long headerBytes = sizeOf(edited);
        long room = maxBytes - RECORD_OVERHEAD - headerBytes;
        // Most records are far below the limit, and their text need not be encoded to see that.
        boolean fits =
                measurable ? sizeOf(record, false) <= room || sizeOf(record, true) <= room : maxSerializedBytes <= room;
        return fits || headerBytes <= sizeOf(record.headers());
    }

    private static long sizeOf(ProducerRecord<?, ?> record, boolean exactly) {
        return sizeOfPart(record.key(), exactly) + sizeOfPart(record.value(), exactly);
    }

    /** Exactly as the client encodes them. */
    private static long sizeOf(Headers headers) {
        long size = 0;
        int count = 0;
        for (Header header : headers) {
            long key = sizeOfPart(header.key(), true);
            long value = sizeOfPart(header.value(), true);
            size += sizeOfLength(key) + key + sizeOfLength(value) + value;
            count++;
        }
        return sizeOfLength(count) + size;
    }

    /** A length is written with a sign bit, at seven bits a byte. */
    private static int sizeOfLength(long length) {
        return (Long.SIZE - Long.numberOfLeadingZeros(length)) / 7 + 1;
    }

    private static long sizeOfPart(@Nullable Object part, boolean exactly) {
        if (part instanceof String) {
            String text = (String) part;
            return exactly ? text.getBytes(UTF_8).length : 3L * text.length();
        }
        if (part instanceof ByteBuffer) {
            return ((ByteBuffer) part).limit();
        }
        if (part instanceof Bytes) {
            return sizeOfPart(((Bytes) part).get(), exactly);
        }
        if (part instanceof byte[]) {
            return ((byte[]) part).length;
        }
        return part == null ? 0 : MAX_SCALAR_BYTES;
    }

    private static boolean isPlain(Map<String, ?> config, String part) {
        Object encoding = config.get(part + "serializer.encoding");
        if (encoding == null) {
            encoding = config.get("serializer.encoding");
        }
        return nameOf(config.get(part + "serializer")).matches(PLAIN_SERIALIZERS)
                && (encoding == null || nameOf(encoding).matches("(?i)UTF-?8"));
    }

    private static boolean isLastInterceptor(Map<String, ?> config) {
        String name = "interceptor.classes";
        List<?> all = (List<?>) ConfigDef.parseType(name, config.get(name), ConfigDef.Type.LIST);
        return all != null
                && !all.isEmpty()
                && nameOf(all.get(all.size() - 1)).equals(HopboundProducerInterceptor.class.getName());
    }

    /** A client's configuration holds a class or its name. */
    private static String nameOf(@Nullable Object type) {
        return type instanceof Class
                ? ((Class<?>) type).getName()
                : String.valueOf(type).trim();
    }

    private static long size(Map<String, ?> config, String name, long otherwise) {
        Object value = config.get(name);
        Long size = (Long) ConfigDef.parseType(
                name, value instanceof String ? SettingText.unquoted((String) value) : value, ConfigDef.Type.LONG);
        if (size != null && size < 0) {
            throw new ConfigException(name, size, "A size cannot be negative");
        }
        return size == null ? otherwise : size;
    }
}
