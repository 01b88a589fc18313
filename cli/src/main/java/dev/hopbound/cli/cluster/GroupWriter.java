package dev.hopbound.cli.cluster;

import java.util.Map;

/** What the tool changes for a group: it sends it a message, moves one queue's offset, or acknowledges a pop. */
public final class GroupWriter {
    /** Whether and how the body is compressed, and whether there are several tags. */
    private static final int FLAGS_OF_CONTENT = 0x703;

    private final Remoting remoting;
    private final String group;

    public GroupWriter(ConsumerGroup group) {
        this.remoting = group.cluster.remoting;
        this.group = group.name;
    }

    /**
     * Sends the body and flags of {@code like}. It fails unless the broker has flushed and replicated as it is set up
     * to.
     */
    void send(Queue queue, Map<String, String> properties, StoredMessage like, int reconsumeTimes) {
        // The compact form of the request names its fields by letter. ACL 1.0 checks the group only in this form.
        Call send = new Call(queue.broker.address, Request.SEND_MESSAGE_V2)
                .with("a", group)
                .with("b", queue.topic)
                .with("c", "TBW102")
                // The number of queues, if this send creates the topic.
                .with("d", 1)
                .with("e", queue.id)
                .with("f", like.envelope.sysFlag & FLAGS_OF_CONTENT)
                .with("g", like.envelope.bornTimestamp)
                .with("h", like.envelope.flag)
                .with("i", Records.encode(properties))
                .with("j", reconsumeTimes)
                // Neither unit mode nor a batch. RocketMQ 5.2.0 fails if these are left out.
                .with("k", false)
                .with("m", false)
                // The limit on retries. Over it the broker would dead-letter the copy, which is for the consumer to
                // decide.
                .with("l", Integer.MAX_VALUE)
                .withBody(like.body());
        remoting.tell(send);
    }

    /**
     * Stops the broker trying to put a popped message back. Once it had the plug-in, a try would succeed beside the
     * copy.
     */
    public void acknowledge(Checkpoint checkpoint) {
        for (String receipt : checkpoint.receipts()) {
            remoting.tell(new Call(checkpoint.queue.broker.address, Request.ACK_MESSAGE)
                    .with(checkpoint.queue)
                    .with("consumerGroup", group)
                    .with("offset", checkpoint.offset)
                    .with("extraInfo", receipt));
        }
    }

    /** The broker keeps the offset until a consumer next asks for messages, and then makes it start there. */
    public void moveRunning(Queue queue, long offset) {
        // A broker without server-side reset goes by these two fields instead, and for these values changes nothing.
        Call reset = new Call(queue.broker.address, Request.INVOKE_BROKER_TO_RESET_OFFSET)
                .with("timestamp", -1)
                .with("isForce", false)
                .with(queue)
                .with("group", group)
                .with("offset", offset);
        remoting.tell(reset);
    }

    /** Commits the offset. Only for a stopped group, since a running consumer would overwrite it. */
    public void moveStopped(Queue queue, long offset) {
        remoting.tell(new Call(queue.broker.address, Request.UPDATE_CONSUMER_OFFSET)
                .with(queue)
                .with("consumerGroup", group)
                .with("commitOffset", offset));
    }
}
