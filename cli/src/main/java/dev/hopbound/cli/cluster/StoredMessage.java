package dev.hopbound.cli.cluster;

import dev.hopbound.cli.judge.Library;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * A message as the broker stores it. It keeps the whole pull response in memory, which {@link #withoutBody} lets go of.
 */
public final class StoredMessage {
    /** The most that a broker adds to a retry, apart from the names of the topic and the group. */
    private static final int ADDED_TO_RETRY = 192;

    public final Queue queue;
    public final long offset;
    /** The offset after the record, which is more than one further only for a member of a stored batch. */
    public final long recordEnd;

    public final Map<String, String> properties;
    /** The properties with what a client adds on reading: those that a listener, a log or mqadmin shows. */
    public final Map<String, String> delivered;

    public final Envelope envelope;

    /** How many offsets it takes: one, unless it is a batch that clients deliver as one message. */
    final long span;

    private final ByteBuffer body;
    private final ByteBuffer record;

    StoredMessage(
            Queue queue,
            long offset,
            long recordEnd,
            long span,
            Map<String, String> properties,
            Map<String, String> delivered,
            Envelope envelope,
            ByteBuffer body,
            ByteBuffer record) {
        this.queue = queue;
        this.offset = offset;
        this.recordEnd = recordEnd;
        this.span = span;
        this.properties = properties;
        this.delivered = delivered;
        this.envelope = envelope;
        this.body = body;
        this.record = record;
    }

    public StoredMessage withoutBody() {
        ByteBuffer nothing = ByteBuffer.allocate(0);
        return new StoredMessage(queue, offset, recordEnd, span, properties, delivered, envelope, nothing, nothing);
    }

    /** Returns the body as stored, which may be compressed. */
    public byte[] body() {
        return Response.bytes(body);
    }

    /** Returns the bytes of the commit log that hold this message. */
    public byte[] record() {
        return Response.bytes(record);
    }

    public int recordBytes() {
        return record.remaining();
    }

    public int bytes() {
        return Library.sizeOf(properties);
    }

    public boolean isOversized() {
        return Library.sizeOf(delivered) > Library.BUDGET;
    }

    /** Returns false if the broker is sure to have room for what it adds to a retry. */
    public boolean mayNotFitRetryOf(String group) {
        return bytes() + ADDED_TO_RETRY + queue.topic.length() + group.length() > Library.LIMIT;
    }

    /** Returns whether there is no room for the least that a broker adds to a popped message when it puts it back. */
    public boolean cannotBePutBack() {
        Map<String, String> putBack = new HashMap<>(properties);
        putBack.putIfAbsent("1ST_POP_TIME", String.valueOf(envelope.storeTimestamp));
        return Library.sizeOf(putBack) > Library.LIMIT;
    }

    /** The id is the one that a Java consumer sees. */
    public MessageName name() {
        return new MessageName(properties.getOrDefault("UNIQ_KEY", envelope.offsetId), properties.get("KEYS"));
    }

    public String place() {
        return queue + ", offset " + offset;
    }

    /** The fixed fields of a record. */
    public static final class Envelope {
        /** The broker's address and the position in its commit log, in hex. */
        public final String offsetId;

        public final int flag;
        public final int sysFlag;
        public final long bornTimestamp;
        public final long storeTimestamp;
        public final int reconsumeTimes;

        Envelope(String offsetId, int flag, int sysFlag, long bornTimestamp, long storeTimestamp, int reconsumeTimes) {
            this.offsetId = offsetId;
            this.flag = flag;
            this.sysFlag = sysFlag;
            this.bornTimestamp = bornTimestamp;
            this.storeTimestamp = storeTimestamp;
            this.reconsumeTimes = reconsumeTimes;
        }

        /** Returns a number that is greater for whatever the broker stored later. */
        public long logPosition() {
            return Long.parseLong(offsetId.substring(offsetId.length() - 2 * Long.BYTES), 16);
        }
    }
}
