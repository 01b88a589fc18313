package dev.hopbound.cli.cluster;

import static dev.hopbound.cli.cluster.Response.take;

import dev.hopbound.cli.cluster.StoredMessage.Envelope;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The commit log's format, in which a pull returns messages. */
final class Records {
    private static final int MAGIC_SHORT_TOPIC = 0xdaa320a7;
    private static final int MAGIC_LONG_TOPIC = 0xdaa320ab;

    private static final int COMPRESSED = 1;
    private static final int BORN_HOST_IPV6 = 1 << 4;
    private static final int STORE_HOST_IPV6 = 1 << 5;
    /** With both bits, the body holds the members of a batch, and a client delivers those. */
    private static final int BATCH = (1 << 6) | (1 << 7);

    private final Queue queue;
    private final Map<String, String> addedByClient = new LinkedHashMap<>();
    private final List<StoredMessage> messages = new ArrayList<>();

    private Records(Queue queue, long minOffset, long maxOffset) {
        this.queue = queue;
        addedByClient.put("MIN_OFFSET", String.valueOf(minOffset));
        addedByClient.put("MAX_OFFSET", String.valueOf(maxOffset));
    }

    /** Each record starts with its own length. */
    static List<StoredMessage> read(Queue queue, ByteBuffer records, long minOffset, long maxOffset) {
        Records reader = new Records(queue, minOffset, maxOffset);
        while (records.hasRemaining()) {
            reader.readRecord(take(records, records.getInt(records.position())));
        }
        return reader.messages;
    }

    static String encode(Map<String, String> properties) {
        StringBuilder text = new StringBuilder();
        properties.forEach(
                (key, value) -> text.append(key).append('\1').append(value).append('\2'));
        return text.toString();
    }

    private void readRecord(ByteBuffer whole) {
        ByteBuffer record = whole.duplicate();
        // Length.
        take(record, 4);
        int magic = record.getInt();
        if (magic != MAGIC_SHORT_TOPIC && magic != MAGIC_LONG_TOPIC) {
            throw new IllegalArgumentException("Unknown record format");
        }
        // Checksum and queue id.
        take(record, 4 + 4);
        int flag = record.getInt();
        long offset = record.getLong();
        ByteBuffer logPosition = take(record, 8);
        int sysFlag = record.getInt();
        long born = record.getLong();
        // The sender's address.
        take(record, hostBytes(sysFlag & BORN_HOST_IPV6));
        long stored = record.getLong();
        String offsetId = hex(take(record, hostBytes(sysFlag & STORE_HOST_IPV6))) + hex(logPosition);
        int reconsumeTimes = record.getInt();
        // Transaction offset.
        take(record, 8);
        ByteBuffer body = take(record, record.getInt());
        // Topic.
        take(record, magic == MAGIC_LONG_TOPIC ? record.getShort() : Byte.toUnsignedInt(record.get()));
        Map<String, String> properties = readProperties(record);
        if ((sysFlag & BATCH) != BATCH) {
            long count = Long.parseLong((sysFlag & BATCH) == 0 ? "1" : properties.getOrDefault("INNER_NUM", "1"));
            add(
                    offset,
                    offset + count,
                    properties,
                    new Envelope(offsetId, flag, sysFlag, born, stored, reconsumeTimes),
                    body,
                    whole);
            return;
        }
        if ((sysFlag & COMPRESSED) != 0) {
            throw new UnusableInputException("The batch at offset " + offset + " of queue " + queue.id
                    + " is compressed as a whole, so its members cannot be read.");
        }
        List<ByteBuffer> members = new ArrayList<>();
        while (body.hasRemaining()) {
            members.add(take(body, body.getInt(body.position())));
        }
        for (int i = 0; i < members.size(); i++) {
            ByteBuffer member = members.get(i);
            // Length, magic number and checksum.
            take(member, 4 + 4 + 4);
            Envelope envelope = new Envelope(offsetId, member.getInt(), sysFlag, born, stored, reconsumeTimes);
            ByteBuffer memberBody = take(member, member.getInt());
            add(offset + i, offset + members.size(), readProperties(member), envelope, memberBody, whole);
        }
    }

    private void add(
            long offset,
            long recordEnd,
            Map<String, String> properties,
            Envelope envelope,
            ByteBuffer body,
            ByteBuffer record) {
        Map<String, String> delivered = new LinkedHashMap<>(properties);
        delivered.putAll(addedByClient);
        long span = (envelope.sysFlag & BATCH) == BATCH ? 1 : recordEnd - offset;
        messages.add(new StoredMessage(queue, offset, recordEnd, span, properties, delivered, envelope, body, record));
    }

    private static Map<String, String> readProperties(ByteBuffer record) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (String property : Response.text(take(record, Short.toUnsignedInt(record.getShort())))
                .split("\2", -1)) {
            int separator = property.indexOf('\1');
            if (separator > 0) {
                properties.put(property.substring(0, separator), property.substring(separator + 1));
            }
        }
        return properties;
    }

    private static int hostBytes(int ipv6Flag) {
        return (ipv6Flag == 0 ? 4 : 16) + 4;
    }

    private static String hex(ByteBuffer bytes) {
        return Report.format("%0" + 2 * bytes.remaining() + "X", new BigInteger(1, Response.bytes(bytes)));
    }
}
