package dev.hopbound.cli.cluster;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The consumers of a group that are connected to one broker, and what they subscribe to. */
public final class Connections {
    public static final Connections NONE = new Connections(new JsonObject());

    /** Host, process, a count and a time, in every language's gRPC client. */
    private static final Pattern GRPC_CLIENT_ID = Pattern.compile("[^@]*+@\\d++@\\d++@[0-9a-zA-Z]++");

    private final Set<String> clientIds = new TreeSet<>();
    public final boolean broadcasting;

    public final Set<String> topics = new HashSet<>();
    private final Set<String> topicsFilteredBySql = new HashSet<>();
    private final Map<String, Set<String>> tagsByTopic = new HashMap<>();

    Connections(JsonObject json) {
        broadcasting = json.has("messageModel")
                && json.get("messageModel").getAsString().equals("BROADCASTING");
        if (json.has("connectionSet")) {
            json.getAsJsonArray("connectionSet")
                    .forEach(connection -> clientIds.add(
                            connection.getAsJsonObject().get("clientId").getAsString()));
            json.getAsJsonObject("subscriptionTable")
                    .asMap()
                    .forEach((topic, data) -> add(topic, data.getAsJsonObject()));
        }
    }

    private void add(String topic, JsonObject subscription) {
        topics.add(topic);
        JsonElement type = subscription.get("expressionType");
        JsonElement tags = subscription.get("tagsSet");
        if (type != null && type.isJsonPrimitive() && type.getAsString().equals("SQL92")) {
            topicsFilteredBySql.add(topic);
        } else if (tags != null && tags.isJsonArray() && !tags.getAsJsonArray().isEmpty()) {
            tagsByTopic.put(topic, Cluster.namesIn(tags.getAsJsonArray()));
        }
    }

    public boolean isRunning() {
        return !clientIds.isEmpty();
    }

    /**
     * Returns the ids of the clients that can be asked what they hold. gRPC clients cannot, though a proxy in the
     * broker's process lists them. A group that reads its retry topic is of remoting clients, whatever their ids.
     */
    public List<String> answering() {
        boolean push = topics.stream().anyMatch(topic -> topic.startsWith(ConsumerGroup.RETRY_PREFIX));
        return clientIds.stream()
                .filter(clientId -> push || !GRPC_CLIENT_ID.matcher(clientId).matches())
                .collect(Collectors.toList());
    }

    public boolean subscribesTo(String topic) {
        return topics.contains(topic);
    }

    /** Returns whether the group's filter is known to keep this message from it. */
    public boolean filtersOut(StoredMessage message) {
        Set<String> tags = tagsByTopic.get(message.queue.topic);
        return tags != null && !tags.contains(message.properties.getOrDefault("TAGS", ""));
    }

    /** Returns whether the group has a filter that the tool cannot apply. */
    public boolean filtersBySql(String topic) {
        return topicsFilteredBySql.contains(topic);
    }
}
