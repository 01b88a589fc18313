package dev.hopbound.cli.paste;

import dev.hopbound.cli.output.Terminal;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A message's topic, queue and offset, as far as the input tells them. */
public final class Place {
    static final Place UNKNOWN = new Place(null, null, null);

    public final @Nullable String topic;
    public final @Nullable Long queue;
    public final @Nullable Long offset;

    private final String queueName;

    Place(@Nullable String topic, @Nullable String queue, @Nullable String offset) {
        this(topic, "queue", queue, offset);
    }

    private Place(@Nullable String topic, String queueName, @Nullable String queue, @Nullable String offset) {
        this.queueName = queueName;
        this.topic = topic;
        this.queue = numberOrNull(queue);
        this.offset = numberOrNull(offset);
    }

    static Place onKafka(@Nullable String topic, @Nullable String partition, @Nullable String offset) {
        return new Place(topic, "partition", partition, offset);
    }

    @Override
    public String toString() {
        StringJoiner place = new StringJoiner(", ");
        if (topic != null) {
            place.add("topic " + Terminal.shorten(topic));
        }
        if (queue != null) {
            place.add(queueName + " " + queue);
        }
        if (offset != null) {
            place.add("offset " + offset);
        }
        return place.toString();
    }

    private static @Nullable Long numberOrNull(@Nullable String text) {
        return text != null && text.matches("[0-9]{1,18}") ? Long.valueOf(text) : null;
    }
}
