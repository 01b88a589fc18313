package dev.hopbound.cli.cluster;

import com.google.gson.JsonObject;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import org.jspecify.annotations.Nullable;

/** A message's id and keys, by which an operator finds it. They are the only values of a message that a report shows. */
public final class MessageName {
    private final String id;
    private final @Nullable String keys;

    MessageName(String id, @Nullable String keys) {
        this.id = id;
        this.keys = keys;
    }

    /** Keys can take 32 KB, which is too much to keep of each of many messages. */
    public MessageName shortened() {
        return new MessageName(Terminal.shorten(id), keys == null ? null : Terminal.shorten(keys));
    }

    public void describe(Report report) {
        report.fact(
                "Message", Terminal.shorten(id) + (keys == null ? ", no keys" : ", keys " + Terminal.shorten(keys)));
    }

    public void addTo(JsonObject json) {
        json.addProperty("id", id);
        json.addProperty("keys", keys);
    }
}
