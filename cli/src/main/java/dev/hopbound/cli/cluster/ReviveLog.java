package dev.hopbound.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.hopbound.cli.cluster.Abilities.PopState;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A 5.x broker's log of popped messages. A pop moves the group's offset at once, and leaves a {@link Checkpoint} that
 * shows in this log when the message is due again. Its acknowledgement, if any, shows a second later. The broker copies
 * each message that has none to a retry topic.
 */
public final class ReviveLog {
    public static final int NEWEST_READ = 4_096;

    /** By group, the newest checkpoint of each delivery that has no acknowledgement. */
    private final Map<String, Map<String, Checkpoint>> open = new HashMap<>();

    private final PopState state;
    private boolean readable;
    private boolean complete = true;

    public ReviveLog(Cluster cluster, Broker broker) {
        state = cluster.abilitiesOf(broker).popState;
        for (Queue queue : cluster.queuesOn(broker, "rmq_sys_REVIVE_LOG_" + broker.cluster)) {
            readable = true;
            complete &= cluster.store.readNewest(queue, NEWEST_READ, this::add);
        }
    }

    private void add(StoredMessage entry) {
        String kind = entry.properties.getOrDefault("TAGS", "");
        if (!kind.matches("ck|ack|bAck")) {
            return;
        }
        try {
            JsonObject json =
                    JsonParser.parseString(new String(entry.body(), UTF_8)).getAsJsonObject();
            Map<String, Checkpoint> ofGroup = open.computeIfAbsent(
                    field(json, "c", kind.equals("ck") ? "cid" : "consumerGroup")
                            .getAsString(),
                    group -> new LinkedHashMap<>());
            String pop = field(json, "t", "topic") + " " + field(json, "q", "queueId") + " "
                    + field(json, "pt", "popTime") + " ";
            if (kind.equals("ck")) {
                unacknowledgedIn(json)
                        .forEach(offset -> ofGroup.put(pop + offset, new Checkpoint(json, offset, entry.queue)));
            } else if (kind.equals("ack")) {
                ofGroup.remove(pop + field(json, "ao", "ackOffset"));
            } else {
                json.getAsJsonArray("aol").forEach(offset -> ofGroup.remove(pop + offset));
            }
        } catch (RuntimeException e) {
            throw new UnusableInputException("The entry in " + entry.place() + " is not understood.");
        }
    }

    /** Early 5.x brokers spell some names out. */
    private static JsonElement field(JsonObject json, String name, String longName) {
        return json.get(json.has(name) ? name : longName);
    }

    private static List<Long> unacknowledgedIn(JsonObject checkpoint) {
        JsonArray distances = checkpoint.has("d") ? checkpoint.getAsJsonArray("d") : new JsonArray();
        List<Long> offsets = new ArrayList<>();
        for (int i = 0; i < checkpoint.get("n").getAsInt(); i++) {
            if ((checkpoint.get("bm").getAsInt() & (1 << i)) == 0) {
                offsets.add(checkpoint.get("so").getAsLong()
                        + (distances.isEmpty() ? i : distances.get(i).getAsLong()));
            }
        }
        return offsets;
    }

    public boolean names(String group) {
        return open.containsKey(group);
    }

    public Collection<Checkpoint> unacknowledged(String group) {
        return open.getOrDefault(group, Collections.emptyMap()).values();
    }

    /** Returns why {@link #unacknowledged} may lack some of the group's messages. */
    public Optional<String> gap(String group) {
        if (state == PopState.KEY_VALUE_STORE) {
            return Optional.of(
                    "with popConsumerKVServiceEnable=true the broker keeps them in a store that the tool cannot read.");
        }
        if (state != PopState.NONE && !readable) {
            return Optional.of("the name server lists no readable queue of the broker's pop log.");
        }
        if (!complete) {
            return Optional.of(Report.format(
                    "only the newest %,d entries in each queue of the pop log were read. An older failure shows"
                            + " when the broker next tries it, within two hours.",
                    NEWEST_READ));
        }
        if (state == PopState.UNKNOWN && !names(group)) {
            return Optional.of("the pop log does not name the group, and the broker may keep them elsewhere."
                    + " To find out, the account needs Get on the cluster.");
        }
        return Optional.empty();
    }
}
