package dev.hopbound.cli.cluster;

import com.google.gson.JsonObject;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One queue of a topic on one broker. */
public final class Queue implements Comparable<Queue> {
    private static final Comparator<Queue> ORDER = Comparator.<Queue, String>comparing(queue -> queue.topic)
            .thenComparing(queue -> queue.broker.name)
            .thenComparingInt(queue -> queue.id);

    public final String topic;
    public final Broker broker;
    public final int id;

    public Queue(String topic, Broker broker, int id) {
        this.topic = topic;
        this.broker = broker;
        this.id = id;
    }

    /** Writes the place of a message in this queue. */
    public void addTo(JsonObject json, long offset) {
        json.addProperty("topic", topic);
        json.addProperty("broker", broker.name);
        json.addProperty("queue", id);
        json.addProperty("offset", offset);
    }

    @Override
    public int compareTo(Queue other) {
        return ORDER.compare(this, other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Queue && compareTo((Queue) other) == 0;
    }

    @Override
    public int hashCode() {
        return Objects.hash(topic, broker.name, id);
    }

    @Override
    public String toString() {
        return "topic " + topic + ", broker " + broker.name + ", queue " + id;
    }
}
