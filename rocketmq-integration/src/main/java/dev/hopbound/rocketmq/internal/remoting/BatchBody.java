package dev.hopbound.rocketmq.internal.remoting;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.jspecify.annotations.Nullable;

/**
 * The encoded body of a batch, which is the only truth about it. By the time a hook runs, the caller may have reused the
 * member objects, and an earlier hook may have replaced the body.
 *
 * <p>A member is five ints (its size, a magic number, a CRC, a flag and its body's length), its body, its properties'
 * length in two bytes, and its properties. The client's own decoder allocates whatever a length says, and its encoder
 * drops what the decoder did not keep, so neither is used on the whole.
 */
final class BatchBody {
    private static final int BODY_LENGTH_AT = 4 * Integer.BYTES;
    private static final int HEADER = 5 * Integer.BYTES;
    private static final byte KEY_END = 1;
    private static final byte VALUE_END = 2;

    private BatchBody() {}

    /** Returns null if the bytes are no batch. */
    static @Nullable List<Member> decode(byte @Nullable [] body) {
        if (body == null || body.length == 0) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(body);
        List<Member> members = new ArrayList<>();
        for (int start = 0; start < body.length; ) {
            int room = body.length - start - HEADER - Short.BYTES;
            int bodyLength = room < 0 ? -1 : bytes.getInt(start + BODY_LENGTH_AT);
            if (bodyLength < 0 || bodyLength > room) {
                return null;
            }
            int properties = start + HEADER + bodyLength + Short.BYTES;
            int length = bytes.getShort(properties - Short.BYTES);
            if (length < 0 || length > room - bodyLength || bytes.getInt(start) != properties + length - start) {
                return null;
            }
            members.add(new Member(body, start, properties, properties + length));
            start = properties + length;
        }
        return members;
    }

    static byte[] encode(List<Member> members) {
        ByteBuffer body =
                ByteBuffer.allocate(members.stream().mapToInt(Member::size).sum());
        members.forEach(member -> member.writeTo(body));
        return body.array();
    }

    static final class Member {
        private final byte[] batch;
        private final int start;
        private final int properties;
        private final int end;
        private Map<String, @Nullable String> changes = Collections.emptyMap();
        private byte @Nullable [] edited;

        private Member(byte[] batch, int start, int properties, int end) {
            this.batch = batch;
            this.start = start;
            this.properties = properties;
            this.end = end;
        }

        boolean hasBodyOf(Message message) {
            byte[] body = message.getBody();
            return body != null
                    && ByteBuffer.wrap(batch, start + HEADER, properties - Short.BYTES - start - HEADER)
                            .equals(ByteBuffer.wrap(body));
        }

        /** Makes the changes that were made to another, if that is the member as it was before them. */
        void changeLike(Member other) {
            Map<String, String> mine = properties();
            Map<String, String> theirs = other.properties();
            if (Stream.concat(Stream.of("UNIQ_KEY"), other.changes.keySet().stream())
                    .allMatch(key -> Objects.equals(mine.get(key), theirs.get(key)))) {
                change(other.changes);
            }
        }

        /** Returns a new map of the properties that it came with. */
        Map<String, String> properties() {
            return MessageDecoder.string2messageProperties(new String(batch, properties, end - properties, UTF_8));
        }

        /**
         * Changes some properties, and keeps the others byte for byte. If they come to more than a member may have, the broker
         * refuses the batch, as it would a single message.
         *
         * @param changes the new values, and null for each key that goes
         * @return whether there were any
         */
        boolean change(Map<String, @Nullable String> changes) {
            this.changes = changes;
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            for (int from = properties; from < end; ) {
                int to = indexOf(VALUE_END, from, end);
                if (!changes.containsKey(new String(batch, from, indexOf(KEY_END, from, to) - from, UTF_8))) {
                    text.write(batch, from, to - from);
                    text.write(VALUE_END);
                }
                from = to + 1;
            }
            changes.forEach((key, value) -> {
                if (value != null) {
                    byte[] property = (key + (char) KEY_END + value + (char) VALUE_END).getBytes(UTF_8);
                    text.write(property, 0, property.length);
                }
            });
            edited = changes.isEmpty() ? null : text.toByteArray();
            return edited != null;
        }

        private int size() {
            return edited == null ? end - start : properties - start + edited.length;
        }

        private void writeTo(ByteBuffer out) {
            if (edited == null) {
                out.put(batch, start, end - start);
            } else {
                out.putInt(size())
                        .put(batch, start + Integer.BYTES, properties - Short.BYTES - start - Integer.BYTES)
                        .putShort((short) edited.length)
                        .put(edited);
            }
        }

        private int indexOf(byte wanted, int from, int to) {
            int index = from;
            while (index < to && batch[index] != wanted) {
                index++;
            }
            return index;
        }
    }
}
