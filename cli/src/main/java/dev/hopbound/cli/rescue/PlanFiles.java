package dev.hopbound.cli.rescue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.rescue.Plan.Move;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Saves a plan while the run waits for consumers to stop. Only running consumers can tell what they have finished, and
 * to start them again would repeat it all. So if the run is killed after the stop, the next goes on from the file.
 */
final class PlanFiles {
    /** In a longer time, the group could have been deployed with another kind of consumer. */
    private static final Duration VALID = Duration.ofMinutes(15);

    private final Cluster cluster;
    private final ConsumerGroup group;
    private final Path folder;

    PlanFiles(ConsumerGroup group, Path folder) {
        this.cluster = group.cluster;
        this.group = group;
        this.folder = folder;
    }

    void write(Plan plan) {
        JsonObject originals = new JsonObject();
        plan.copies.forEach(
                copy -> originals.addProperty(String.valueOf(copy.original.offset), copy.original.envelope.offsetId));
        JsonObject json = new JsonObject();
        json.addProperty("seenAt", System.currentTimeMillis());
        json.add("originals", originals);
        json.addProperty("oldOffset", plan.oldOffset);
        json.addProperty("newOffset", plan.newOffset);
        json.addProperty("end", plan.end);
        json.addProperty("repeats", plan.repeats);
        json.addProperty("followsTraffic", plan.followsTraffic);
        json.addProperty("ordered", plan.ordered);
        PrivateFiles.write(folder, nameOf(plan.stuck.queue), json);
    }

    /** Returns null unless there is a recent plan, and the broker still has the messages that it names. */
    @Nullable
    Plan read(Queue queue, Library library) {
        Path file = folder.resolve(nameOf(queue));
        if (!Files.exists(file)) {
            return null;
        }
        try {
            return planIn(
                    JsonParser.parseString(new String(Files.readAllBytes(file), UTF_8))
                            .getAsJsonObject(),
                    queue,
                    library);
        } catch (UnusableInputException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new UnusableInputException("Cannot read the plan of an earlier run in " + file + ". Delete it.");
        }
    }

    private @Nullable Plan planIn(JsonObject json, Queue queue, Library library) {
        if (Math.abs(System.currentTimeMillis() - json.get("seenAt").getAsLong()) > VALID.toMillis()) {
            return null;
        }
        List<Copy> copies = new ArrayList<>();
        for (Map.Entry<String, JsonElement> named :
                json.getAsJsonObject("originals").entrySet()) {
            StoredMessage original = cluster.store.messageAt(queue, Long.parseLong(named.getKey()));
            if (original == null
                    || !original.envelope.offsetId.equals(named.getValue().getAsString())) {
                return null;
            }
            copies.add(new Copy(original, library));
        }
        Plan plan = new Plan(copies.get(0).original);
        plan.copies.addAll(copies);
        plan.move = Move.WHILE_STOPPED;
        plan.retryTopic = group.retryTopic();
        plan.oldOffset = json.get("oldOffset").getAsLong();
        plan.newOffset = json.get("newOffset").getAsLong();
        plan.end = json.get("end").getAsLong();
        plan.repeats = json.get("repeats").getAsLong();
        plan.followsTraffic = json.get("followsTraffic").getAsBoolean();
        plan.ordered = json.get("ordered").getAsBoolean();
        return plan;
    }

    void delete(Queue queue) {
        Path file = folder.resolve(nameOf(queue));
        try {
            // Where --save-dir is no folder, deleting would fail before the error that says so.
            if (Files.exists(file)) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new UnusableInputException("Cannot delete " + file + " (" + e + "). Delete it by hand.");
        }
    }

    /** The names of a group and a topic are too long for a file's, and not safe in one. */
    private String nameOf(Queue queue) {
        return "hopbound-" + UUID.nameUUIDFromBytes((group.name + " " + queue).getBytes(UTF_8)) + ".plan";
    }
}
