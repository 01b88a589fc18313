package dev.hopbound.cli.cluster;

import com.google.gson.JsonElement;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the brokers know of one consumer group. */
public final class ConsumerGroup {
    public static final String RETRY_PREFIX = "%RETRY%";
    public static final String DEAD_LETTER_PREFIX = "%DLQ%";

    public final String name;

    public final Cluster cluster;
    private final Remoting remoting;

    public ConsumerGroup(Cluster cluster, String name) {
        this.cluster = cluster;
        this.remoting = cluster.remoting;
        this.name = name;
    }

    public String retryTopic() {
        return RETRY_PREFIX + name;
    }

    /** Returns the two names that a broker may give the topic in which it retries popped messages. */
    public List<String> popRetryTopics(String topic) {
        return topic.startsWith(RETRY_PREFIX)
                ? Collections.singletonList(topic)
                : Arrays.asList(retryTopic() + "+" + topic, retryTopic() + "_" + topic);
    }

    public boolean isPopRetryTopic(String topic) {
        return popRetryTopics("").stream().anyMatch(topic::startsWith);
    }

    /** Returns whether a topic is the given one, or one in which the group retries the given one's messages. */
    public boolean mayHoldMessagesOf(String original, String topic) {
        return topic.equals(original)
                || (!original.startsWith(RETRY_PREFIX)
                        && (topic.equals(retryTopic())
                                || popRetryTopics(original).contains(topic)));
    }

    /** Returns the offsets on one broker, for every topic in which the group has committed any. */
    public Map<Queue, Offsets> offsets(Broker broker) {
        return offsets(broker, call(broker, Request.GET_CONSUME_STATS));
    }

    /** Returns the offsets in one topic, also if the group has committed none. */
    public Map<Queue, Offsets> offsets(Broker broker, String topic) {
        return offsets(broker, call(broker, Request.GET_CONSUME_STATS).with("topic", topic));
    }

    private Map<Queue, Offsets> offsets(Broker broker, Call call) {
        return remoting.ask(call, response -> {
            Map<Queue, Offsets> offsets = new TreeMap<>();
            response.forEachQueue((queue, progress) -> offsets.put(
                    new Queue(
                            queue.get("topic").getAsString(),
                            broker,
                            queue.get("queueId").getAsInt()),
                    new Offsets(progress)));
            return offsets;
        });
    }

    public Connections connections(Broker broker) {
        try {
            return remoting.ask(
                    call(broker, Request.GET_CONSUMER_CONNECTION_LIST), response -> new Connections(response.json()));
        } catch (RefusedException e) {
            if (e.code == Response.CONSUMER_NOT_ONLINE) {
                return Connections.NONE;
            }
            throw e;
        }
    }

    /** Has the broker ask one of the group's running consumers. */
    public ConsumerState stateOf(String clientId, Broker broker, boolean withThreads) {
        return remoting.ask(
                call(broker, Request.GET_CONSUMER_RUNNING_INFO)
                        .with("clientId", clientId)
                        .with("jstackEnable", withThreads),
                response -> new ConsumerState(clientId, name, withThreads, response));
    }

    /** Returns whether the group is set up as ordered on the broker. */
    public boolean isConfiguredOrdered(Broker broker) {
        return cluster.abilitiesOf(broker).marksOrderedGroups
                && remoting.ask(
                        new Call(broker.address, Request.GET_SUBSCRIPTIONGROUP_CONFIG).with("group", name),
                        response -> {
                            JsonElement ordered = response.json().get("consumeMessageOrderly");
                            return ordered != null && ordered.getAsBoolean();
                        });
    }

    private Call call(Broker broker, Request request) {
        return new Call(broker.address, request).with("consumerGroup", name);
    }
}
