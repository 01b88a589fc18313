package dev.hopbound.cli.cluster;

import dev.hopbound.cli.output.UnusableInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the messages in queues, without joining a group or committing an offset. */
public final class Store {
    /** Every broker has this group from the start, so pulling under it creates none. */
    static final String TOOLS_GROUP = "TOOLS_CONSUMER";
    /** The pull brings its own subscription. The bits that commit an offset or wait for messages are not set. */
    private static final int PULL_FLAGS = 1 << 2;

    private static final int MAX_PULLED = 32;

    private final Remoting remoting;

    Store(Remoting remoting) {
        this.remoting = remoting;
    }

    public long firstOffset(Queue queue) {
        return offset(queue, Request.GET_MIN_OFFSET);
    }

    /** Saves the request where the queue is known to be empty, as many are. */
    public long firstOffset(Queue queue, long end) {
        return end == 0 ? 0 : firstOffset(queue);
    }

    /** Returns the offset that the next message will get. */
    public long endOffset(Queue queue) {
        return offset(queue, Request.GET_MAX_OFFSET);
    }

    /** Reads the newest messages, oldest first, and returns whether those were all. */
    public boolean readNewest(Queue queue, int count, Consumer<StoredMessage> consumer) {
        long end = endOffset(queue);
        long first = firstOffset(queue, end);
        read(queue, Math.max(first, end - count), end, consumer);
        return end - count <= first;
    }

    /** Returns null if the message has expired or is not there yet. */
    public @Nullable StoredMessage messageAt(Queue queue, long offset) {
        List<StoredMessage> found = new ArrayList<>();
        if (offset < endOffset(queue) && offset >= firstOffset(queue)) {
            read(queue, offset, offset + 1, found::add);
        }
        return found.isEmpty() ? null : found.get(0);
    }

    /**
     * Returns the position in the queue from which a read finds the message with this offset. The two are the same,
     * except on RocketMQ 5.0.0 and 5.1.0: there each refused send puts the offsets of later messages one further ahead.
     */
    public long indexAtOrBefore(Queue queue, long offset) {
        long index = Math.min(offset, endOffset(queue) - 1);
        StoredMessage there = messageAt(queue, index);
        return there == null || there.offset == index
                ? offset
                : Math.max(firstOffset(queue), offset - (there.offset - index));
    }

    /** Reads a range that lies within the queue. A pull outside it would make a 4.x broker store an event. */
    public void read(Queue queue, long from, long end, Consumer<StoredMessage> consumer) {
        for (long offset = from; offset < end; ) {
            List<StoredMessage> pulled = pull(queue, offset, (int) Math.min(MAX_PULLED, end - offset));
            long ahead = pulled.isEmpty() ? 0 : Math.max(0, pulled.get(0).offset - offset);
            long next = offset;
            for (StoredMessage message : pulled) {
                // A batch comes whole, wherever in it the range starts or ends.
                if (message.offset - ahead >= next && next < end) {
                    consumer.accept(message);
                    next += message.span;
                }
            }
            offset = Math.max(offset + 1, next);
        }
    }

    private List<StoredMessage> pull(Queue queue, long offset, int count) {
        Call pull = new Call(queue.broker.address, Request.PULL_MESSAGE)
                .with(queue)
                .with("consumerGroup", TOOLS_GROUP)
                .with("queueOffset", offset)
                .with("maxMsgNums", count)
                .with("sysFlag", PULL_FLAGS)
                .with("commitOffset", 0)
                .with("suspendTimeoutMillis", 0)
                .with("subscription", "*")
                .with("subVersion", 0)
                .with("expressionType", "TAG");
        try {
            return remoting.ask(
                    pull,
                    response -> Records.read(
                            queue, response.body, response.number("minOffset"), response.number("maxOffset")));
        } catch (RefusedException e) {
            if (e.code >= Response.PULL_NOT_FOUND && e.code <= Response.PULL_OFFSET_MOVED) {
                throw new UnusableInputException(
                        "The broker has no message at offset " + offset + " of queue " + queue.id + ".");
            }
            if (e.code == Response.SYSTEM_BUSY && !queue.broker.master) {
                throw new UnusableInputException("The master of " + queue.broker.name
                        + " is down, and its replica serves no reads unless it has slaveReadEnable=true.");
            }
            throw e;
        }
    }

    private long offset(Queue queue, Request request) {
        return remoting.ask(new Call(queue.broker.address, request).with(queue), response -> response.number("offset"));
    }
}
