package dev.hopbound.cli.rescue;

import com.google.gson.JsonObject;
import dev.hopbound.cli.cluster.StoredMessage;
import java.nio.file.Path;
import java.util.Base64;

/** Keeps each original in a file that only the user can read, as JSON that {@code inspect} reads. */
final class Originals {
    private Originals() {}

    /** Saving a message again replaces its file. */
    static Path save(StoredMessage message, Path folder) {
        String name = "hopbound-" + message.envelope.offsetId + "-" + message.offset + ".json";
        return PrivateFiles.write(folder, name, toJson(message));
    }

    private static JsonObject toJson(StoredMessage message) {
        JsonObject properties = new JsonObject();
        // As a consumer gets them, so that inspect gives the verdict that a scan gave. The record has them as stored.
        message.delivered.forEach(properties::addProperty);
        JsonObject json = new JsonObject();
        json.addProperty("topic", message.queue.topic);
        json.addProperty("brokerName", message.queue.broker.name);
        json.addProperty("queueId", message.queue.id);
        json.addProperty("queueOffset", message.offset);
        json.addProperty("offsetMsgId", message.envelope.offsetId);
        json.addProperty("flag", message.envelope.flag);
        json.addProperty("sysFlag", message.envelope.sysFlag);
        json.add("properties", properties);
        json.addProperty("bodyBase64", Base64.getEncoder().encodeToString(message.body()));
        json.addProperty("recordBase64", Base64.getEncoder().encodeToString(message.record()));
        return json;
    }
}
