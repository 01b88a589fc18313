package dev.hopbound.cli.cluster;

import com.google.gson.JsonObject;

/** What a broker knows of one group in one queue. */
public final class Offsets {
    /** It is 0 where the group has committed none. */
    public final long committed;

    /** Where the broker's last answer to a pull ended, or 0 before RocketMQ 5.1. The answer may not have arrived. */
    public final long pulled;

    /** The offset that the next message will get. */
    public final long end;

    Offsets(JsonObject json) {
        committed = json.get("consumerOffset").getAsLong();
        pulled = json.has("pullOffset") ? json.get("pullOffset").getAsLong() : 0;
        end = json.get("brokerOffset").getAsLong();
    }
}
