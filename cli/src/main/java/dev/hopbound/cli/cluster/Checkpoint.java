package dev.hopbound.cli.cluster;

import com.google.gson.JsonObject;
import dev.hopbound.cli.output.Report;
import java.util.Arrays;
import java.util.List;

/** A broker's record that a group popped a message, and when it is due to be put back unless it is acknowledged. */
public final class Checkpoint {
    /** From RocketMQ 5.3.1, how many seconds later a broker tries again after each failure. */
    private static final int[] BACK_OFF = {
        10, 20, 30, 60, 120, 180, 240, 300, 360, 420, 480, 540, 600, 1200, 1800, 3600, 7200
    };

    public final Queue queue;
    public final long offset;

    /** How often the broker has failed to put it back. Brokers before 5.3.1 do not count. */
    public final int failures;

    private final long startOffset;
    private final long popTime;
    private final long invisibleMillis;
    private final int logQueue;

    Checkpoint(JsonObject json, long offset, Queue log) {
        this.queue =
                new Queue(json.get("t").getAsString(), log.broker, json.get("q").getAsInt());
        this.offset = offset;
        failures = json.has("rp") ? json.get("rp").getAsInt() : 0;
        startOffset = json.get("so").getAsLong();
        popTime = json.get("pt").getAsLong();
        invisibleMillis = json.get("it").getAsLong();
        logQueue = log.id;
    }

    /**
     * Returns the receipts to acknowledge, so that the broker stops trying to put the message back. An acknowledgement
     * cancels only a checkpoint with the same due time. The broker's next try already has a checkpoint, which cannot be
     * read until it is due, so its receipt is worked out here. This checkpoint's own comes last: once that is
     * acknowledged, a later run no longer finds the message.
     */
    List<String> receipts() {
        long next = invisibleMillis + 1_000L * BACK_OFF[Math.min(failures, BACK_OFF.length - 1)];
        return Arrays.asList(
                receipt(offset, next), receipt(offset, invisibleMillis), receipt(startOffset, invisibleMillis));
    }

    private String receipt(long start, long invisible) {
        return Report.format(
                "%d %d %d %d 0 %s %d %d", start, popTime, invisible, logQueue, queue.broker.name, queue.id, offset);
    }
}
