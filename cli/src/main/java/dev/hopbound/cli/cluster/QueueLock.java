package dev.hopbound.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import java.time.Duration;
import java.util.UUID;

/**
 * Keeps two rescues or replays of one group's queue apart, on whichever machines they run. It is one of the locks that a broker
 * keeps for orderly consumers, under a name that no consumer uses. A broker frees it a minute after it was last taken.
 */
public final class QueueLock {
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(200);

    private final Remoting remoting;
    private final Queue queue;
    private final byte[] request;

    public QueueLock(ConsumerGroup group, Queue queue) {
        this.remoting = group.cluster.remoting;
        this.queue = queue;
        JsonObject name = new JsonObject();
        name.addProperty("topic", queue.topic);
        name.addProperty("brokerName", "rescue of " + group.name);
        name.addProperty("queueId", queue.id);
        JsonArray names = new JsonArray();
        names.add(name);
        JsonObject json = new JsonObject();
        // Not the group's own name: a broker takes a group that holds a lock for orderly, and dead-letters its retries.
        json.addProperty("consumerGroup", Store.TOOLS_GROUP);
        json.addProperty("clientId", "hopbound-" + UUID.randomUUID());
        json.add("mqSet", names);
        request = json.toString().getBytes(UTF_8);
    }

    /** Waits for the lock, and does the work, which must be short. */
    public void run(Report report, Runnable work) {
        if (!tryLock()) {
            report.step("Waiting for another run on " + queue + ". One that was killed holds it for a minute.");
            do {
                remoting.pause(BETWEEN_TRIES);
            } while (!tryLock());
        }
        try {
            work.run();
        } finally {
            unlock();
        }
    }

    private boolean tryLock() {
        return remoting.ask(
                new Call(queue.broker.address, Request.LOCK_BATCH_MQ).withBody(request),
                response -> !response.json().getAsJsonArray("lockOKMQSet").isEmpty());
    }

    private void unlock() {
        try {
            remoting.tell(new Call(queue.broker.address, Request.UNLOCK_BATCH_MQ).withBody(request));
        } catch (UnusableInputException ignored) {
            // It expires.
        }
    }
}
