package dev.hopbound.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.broker.Account;
import dev.hopbound.broker.BrokerSetup;
import dev.hopbound.broker.StockBroker;
import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.rebalance.AllocateMessageQueueAveragely;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.route.TopicRouteData;

/** One stock broker, and stock clients that sign their requests. */
final class Site implements AutoCloseable {
    static final Account ACCOUNT = Account.admin("operator", "operator-secret");
    static final int TIMEOUT_MILLIS = 30_000;

    private static final AtomicInteger GROUPS = new AtomicInteger();

    final StockCluster cluster;
    final StockBroker broker;
    final DefaultMQProducer producer;

    private final List<Runnable> shutdowns = new CopyOnWriteArrayList<>();
    private final Map<String, String> topicModes = new TreeMap<>();
    private String trim = "";
    private int deepestAccepted;

    private Site(StockCluster cluster) throws Exception {
        this.cluster = cluster;
        broker = cluster.broker();
        producer = start(new DefaultMQProducer(newGroup(), signer()));
    }

    static Site withAcl(String version, Consumer<BrokerSetup> setup) throws Exception {
        return start(StockCluster.builder(version).acl(ACCOUNT), setup);
    }

    static Site open(String version, Consumer<BrokerSetup> setup) throws Exception {
        return start(StockCluster.builder(version), setup);
    }

    static Site start(StockCluster.Builder builder, Consumer<BrokerSetup> setup) throws Exception {
        return new Site(
                builder.everyBroker(Plugin::chooseJava).everyBroker(setup).start());
    }

    static RPCHook signer() {
        return new AclClientRPCHook(new SessionCredentials(ACCOUNT.name(), ACCOUNT.secret()));
    }

    static String newGroup() {
        return "group_" + GROUPS.incrementAndGet();
    }

    String topic(String name) throws InterruptedException {
        broker.createTopic(name, 1);
        awaitRoute(name);
        return name;
    }

    /** A send that has no route, or has to wait too long to look it up, guesses that the topic has four queues. */
    void awaitRoute(String name) throws InterruptedException {
        Wait.until("a route to " + name, () -> {
            client().updateTopicRouteInfoFromNameServer(name);
            return client().getTopicRouteTable().containsKey(name);
        });
    }

    /** Asks the name server for the master of a topic's first broker. Returns null if there is none now. */
    String masterOf(String topic) {
        client().updateTopicRouteInfoFromNameServer(topic);
        TopicRouteData route = client().getTopicRouteTable().get(topic);
        return route == null
                ? null
                : route.getBrokerDatas().get(0).getBrokerAddrs().get(MixAll.MASTER_ID);
    }

    <T extends DefaultMQProducer> T start(T client) throws Exception {
        cluster.connect(client).setSendMsgTimeout(TIMEOUT_MILLIS);
        client.start();
        shutdowns.add(client::shutdown);
        return client;
    }

    /** Returns a consumer of the topic from its start, which still needs a listener and to be started. */
    DefaultMQPushConsumer consumer(String topic) throws Exception {
        DefaultMQPushConsumer consumer =
                cluster.connect(new DefaultMQPushConsumer(newGroup(), signer(), new AllocateMessageQueueAveragely()));
        // Or the first heartbeat would create it, and the client find it only at a later look-up.
        topic("%RETRY%" + consumer.getConsumerGroup());
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(topic, "*");
        shutdowns.add(consumer::shutdown);
        return consumer;
    }

    MQClientAPIImpl admin() {
        return client().getMQClientAPIImpl();
    }

    /** Sends a message, and returns false if the broker refuses it as illegal, which is its word for too large. */
    boolean accepts(Message message) throws Exception {
        try {
            producer.send(message);
            return true;
        } catch (MQBrokerException e) {
            if (e.getResponseCode() != ResponseCode.MESSAGE_ILLEGAL) {
                throw e;
            }
            return false;
        }
    }

    /** Returns the levels of the deepest path that a broker with no plug-in takes. */
    synchronized int deepestAccepted() throws Exception {
        if (deepestAccepted == 0) {
            String topic = topic("probe");
            for (int step = 1 << 14; step > 0; step /= 2) {
                deepestAccepted += accepts(Messages.traced(topic, deepestAccepted + step)) ? step : 0;
            }
        }
        return deepestAccepted;
    }

    /** Waits until the topic has this many messages. */
    List<MessageExt> stored(String topic, int count) throws InterruptedException {
        Wait.until(
                count + " messages in " + topic,
                () -> broker.storedRecords(topic).size() >= count);
        return broker.storedMessages(topic);
    }

    MessageExt first(String topic) throws InterruptedException {
        return stored(topic, 1).get(0);
    }

    /** Returns the lines of the broker's log that have all of these. */
    List<String> logged(String... parts) {
        return Arrays.stream(broker.log().split("\n"))
                .filter(line -> Arrays.stream(parts).allMatch(line::contains))
                .collect(Collectors.toList());
    }

    void awaitLog(String... parts) throws InterruptedException {
        Wait.until(
                "the log to say " + Arrays.toString(parts), () -> !logged(parts).isEmpty());
    }

    void writeSettings(String text) throws IOException {
        Files.write(broker.home().resolve("conf/hopbound.properties"), text.getBytes(UTF_8));
    }

    /** Gives a topic a mode that it has not had before, and waits until the plug-in has read that. */
    void setMode(String topic, String mode) throws Exception {
        synchronized (topicModes) {
            topicModes.put(topic, mode);
            writeSettings();
        }
        awaitLog("Hopbound uses", topic + "=" + mode);
    }

    void setTrim(String rules) throws Exception {
        synchronized (topicModes) {
            trim = rules;
            writeSettings();
        }
        awaitLog("Hopbound uses", rules);
    }

    private void writeSettings() throws IOException {
        writeSettings("trim=" + trim + "\ntopic.modes="
                + topicModes.entrySet().stream().map(Object::toString).collect(Collectors.joining(",")));
    }

    @Override
    public void close() {
        // Side by side, since each client waits for its threads.
        shutdowns.parallelStream().forEach(Runnable::run);
        cluster.close();
    }

    @SuppressWarnings("deprecation") // The client has no other way to its routes and administrative requests.
    private MQClientInstance client() {
        return producer.getDefaultMQProducerImpl().getMqClientFactory();
    }
}
