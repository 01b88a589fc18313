package dev.hopbound.cli.cluster;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the name servers know of a RocketMQ cluster, 4.7 to 5.5. */
public final class Cluster {
    private static final int READ_PERMISSION = 1 << 2;
    private static final Pattern SYSTEM_TOPIC = Pattern.compile(
            "(?i:rmq_sys_).*|SCHEDULE_TOPIC_XXXX|TBW102|SELF_TEST_TOPIC|BenchmarkTest|OFFSET_MOVED_EVENT"
                    + "|TRANS_CHECK_MAX_TIME_TOPIC");

    public final Remoting remoting;
    public final Store store;

    private final String nameServer;
    private final Map<String, Broker> brokers = new TreeMap<>();
    private final Map<String, Abilities> abilities = new HashMap<>();

    private Cluster(Remoting remoting, String nameServer) {
        this.remoting = remoting;
        this.store = new Store(remoting);
        this.nameServer = nameServer;
        remoting.ask(new Call(nameServer, Request.GET_BROKER_CLUSTER_INFO), response -> {
            response.json().getAsJsonObject("brokerAddrTable").asMap().values().forEach(this::addBroker);
            return response;
        });
        if (brokers.isEmpty()) {
            throw new UnusableInputException("The name server " + nameServer + " knows no broker.");
        }
    }

    /** Uses the first name server that answers. */
    public static Cluster connect(Remoting remoting, List<String> nameServers) {
        StringJoiner causes = new StringJoiner(" ");
        for (String nameServer : nameServers) {
            try {
                return new Cluster(remoting, nameServer);
            } catch (UnusableInputException e) {
                causes.add(e.getMessage());
            }
        }
        throw new UnusableInputException(causes.toString());
    }

    public List<Broker> brokers() {
        return new ArrayList<>(brokers.values());
    }

    public Abilities abilitiesOf(Broker broker) {
        return abilities.computeIfAbsent(broker.address, address -> Abilities.of(broker, remoting));
    }

    public SortedSet<String> topics() {
        return remoting.ask(
                new Call(nameServer, Request.GET_ALL_TOPIC_LIST_FROM_NAMESERVER),
                response -> namesIn(response.json().getAsJsonArray("topicList")));
    }

    /** Returns whether RocketMQ makes this topic for itself. */
    public boolean isSystemTopic(String topic) {
        return SYSTEM_TOPIC.matcher(topic).matches()
                || brokers.values().stream()
                        .anyMatch(broker -> topic.equals(broker.name)
                                || topic.equals(broker.cluster)
                                || topic.equals(broker.cluster + "_REPLY_TOPIC"));
    }

    /** Returns null if there is no such topic. */
    public @Nullable Route route(String topic) {
        try {
            return remoting.ask(
                    new Call(nameServer, Request.GET_ROUTEINFO_BY_TOPIC).with("topic", topic),
                    response -> routeIn(response.json(), topic));
        } catch (RefusedException e) {
            if (e.code == Response.TOPIC_NOT_EXIST) {
                return null;
            }
            throw e;
        }
    }

    /** Returns a topic's readable queues on one broker, which are none if it has no such topic. */
    public List<Queue> queuesOn(Broker broker, String topic) {
        Route route = route(topic);
        List<Queue> queues = route == null ? new ArrayList<>() : route.readable;
        queues.removeIf(queue -> !queue.broker.name.equals(broker.name));
        return queues;
    }

    /** Returns the groups that consume a topic. A broker that does not answer is an error in the report. */
    public SortedSet<String> readersOf(String topic, Report report) {
        SortedSet<String> groups = new TreeSet<>();
        for (Broker broker : brokers.values()) {
            Call call = new Call(broker.address, Request.QUERY_TOPIC_CONSUME_BY_WHO).with("topic", topic);
            report.attempt(
                    "The groups on " + broker.name + " are not all known",
                    () -> groups.addAll(remoting.ask(
                            call, response -> namesIn(response.json().getAsJsonArray("groupList")))));
        }
        return groups;
    }

    static SortedSet<String> namesIn(JsonArray array) {
        SortedSet<String> names = new TreeSet<>();
        array.forEach(name -> names.add(name.getAsString()));
        return names;
    }

    private Route routeIn(JsonObject json, String topic) {
        json.getAsJsonArray("brokerDatas").forEach(this::addBroker);
        Route route = new Route();
        for (JsonElement element : json.getAsJsonArray("queueDatas")) {
            JsonObject data = element.getAsJsonObject();
            String name = data.get("brokerName").getAsString();
            Broker broker = brokers.get(name);
            int count = data.get("readQueueNums").getAsInt();
            if (broker == null) {
                route.unreadable.add("its queues on " + name + ", which has no server");
            } else if ((data.get("perm").getAsInt() & READ_PERMISSION) == 0) {
                route.unreadable.add("its queues on " + name + ", where its perm does not allow reading");
            } else {
                IntStream.range(0, count).forEach(id -> route.readable.add(new Queue(topic, broker, id)));
                if (data.has("writeQueueNums") && data.get("writeQueueNums").getAsInt() > count) {
                    route.unreadable.add("its queues on " + name + " that lie beyond readQueueNums");
                }
            }
        }
        return route;
    }

    private void addBroker(JsonElement data) {
        Broker broker = Broker.of(data.getAsJsonObject());
        if (broker != null) {
            brokers.put(broker.name, broker);
        }
    }
}
