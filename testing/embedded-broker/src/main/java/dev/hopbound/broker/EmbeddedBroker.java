package dev.hopbound.broker;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.client.ClientHousekeepingService;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.common.BrokerConfig;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.namesrv.NamesrvConfig;
import org.apache.rocketmq.namesrv.NamesrvController;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.store.MessageStore;
import org.apache.rocketmq.store.config.MessageStoreConfig;

/**
 * A real name server and broker in this process, on free ports and in a temporary folder. The same class runs RocketMQ
 * 4.7 to 5.5. Start it before any RocketMQ client class is loaded. Delay level 1 is no delay, and every other is 1 s.
 *
 * <p>A process that is about to end need not close it: {@link System#exit} removes the folder too, and is quicker.
 * RocketMQ 4 on Java 17 needs {@code java.nio} and {@code jdk.internal.ref} opened, as {@link BrokerProcess} does.
 */
public final class EmbeddedBroker implements AutoCloseable {
    private static final AtomicInteger CLIENTS = new AtomicInteger();

    private final TemporaryFolder folder;
    private final Ports ports = Ports.free();
    private final Configs configs;
    private final NamesrvController nameServer;
    private volatile BrokerController broker;

    private EmbeddedBroker(TemporaryFolder folder) throws Exception {
        this.folder = folder;
        configs = new Configs(folder.path, ports);
        nameServer = new NamesrvController(configs.applyTo(new NamesrvConfig()), configs.server(ports.nameServer));
        require(nameServer.initialize(), "name server");
        nameServer.start();
        try {
            broker = startBroker(configs, ports);
        } catch (Exception e) {
            nameServer.shutdown();
            throw e;
        }
    }

    public static EmbeddedBroker start() throws Exception {
        TemporaryFolder folder = new TemporaryFolder();
        Configs.setSystemProperties(folder.path);
        return new EmbeddedBroker(folder);
    }

    /** Points a client at a name server on this machine, and makes it notice changes quickly. */
    public static <T extends ClientConfig> T connect(T client, String nameServerAddress) {
        client.setNamesrvAddr(nameServerAddress);
        client.setClientIP(Configs.LOOPBACK);
        client.setInstanceName("client-" + CLIENTS.incrementAndGet());
        client.setHeartbeatBrokerInterval(500);
        client.setPollNameServerInterval(500);
        client.setPersistConsumerOffsetInterval(200);
        Configs.bePatient(client);
        return client;
    }

    /** Points a client at this broker, and makes it notice changes quickly. */
    public <T extends ClientConfig> T connect(T client) {
        return connect(client, nameServerAddress());
    }

    public String nameServerAddress() {
        return Configs.LOOPBACK + ":" + ports.nameServer;
    }

    /** Creates a topic and waits until the name server routes to it. */
    public void createTopic(String topic, int queues) throws InterruptedException {
        TopicConfig config = new TopicConfig(topic);
        config.setReadQueueNums(queues);
        config.setWriteQueueNums(queues);
        broker.getTopicConfigManager().updateTopicConfig(config);
        Wait.until("a route to " + topic, () -> {
            broker.registerBrokerAll(true, false, true);
            return hasRoute(topic);
        });
    }

    /** Returns the offset that a group has committed, or -1. */
    public long committedOffset(String group, String topic, int queue) {
        return broker.getConsumerOffsetManager().queryOffset(group, topic, queue);
    }

    /** Returns a topic's messages as the store holds them, oldest first. One is here a moment after its send. */
    public List<MessageExt> storedMessages(String topic) {
        MessageStore store = broker.getMessageStore();
        List<MessageExt> messages = new ArrayList<>();
        for (int queue = 0; queue < queuesOf(topic); queue++) {
            long end = store.getMessageTotalInQueue(topic, queue);
            for (long offset = 0; offset < end; offset++) {
                messages.add(store.lookMessageByOffset(store.getCommitLogOffsetInQueue(topic, queue, offset)));
            }
        }
        messages.sort(Comparator.comparingLong(MessageExt::getCommitLogOffset));
        return messages;
    }

    /** Returns how many messages {@link #storedMessages} has, without reading them. */
    public long storedCount(String topic) {
        return IntStream.range(0, queuesOf(topic))
                .mapToLong(queue -> broker.getMessageStore().getMessageTotalInQueue(topic, queue))
                .sum();
    }

    /** Stops the broker, and starts it again on the same store and ports. The name server runs on. */
    public void restart() throws Exception {
        QuickStop.run(broker::shutdown);
        broker = startBroker(configs, ports);
    }

    @Override
    public void close() throws IOException {
        QuickStop.run(broker::shutdown);
        QuickStop.run(nameServer::shutdown);
        folder.delete();
    }

    private static BrokerController startBroker(Configs configs, Ports ports) throws Exception {
        BrokerController broker = new BrokerController(
                configs.applyTo(new BrokerConfig()),
                configs.server(ports.broker),
                new NettyClientConfig(),
                configs.applyTo(new MessageStoreConfig()));
        require(broker.initialize(), "broker");
        broker.start();
        keepConnectionsOpen(broker);
        return broker;
    }

    /**
     * A heartbeat that crosses a client's goodbye registers that client again. Two minutes later the broker would take
     * it for dead and close its connection, and all who share that would send what was under way again. No setting stops
     * that check, and RocketMQ 4 has no getter for it.
     */
    private static void keepConnectionsOpen(BrokerController broker) throws ReflectiveOperationException {
        Field housekeeping = BrokerController.class.getDeclaredField("clientHousekeepingService");
        housekeeping.setAccessible(true);
        ((ClientHousekeepingService) housekeeping.get(broker)).shutdown();
    }

    private int queuesOf(String topic) {
        TopicConfig config = broker.getTopicConfigManager().selectTopicConfig(topic);
        return config == null ? 0 : config.getReadQueueNums();
    }

    private boolean hasRoute(String topic) {
        // The route's class moved between 4.x and 5.x.
        Object routes = nameServer.getRouteInfoManager();
        try {
            return routes.getClass()
                            .getMethod("pickupTopicRouteData", String.class)
                            .invoke(routes, topic)
                    != null;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read the name server's routes", e);
        }
    }

    private static void require(boolean initialized, String what) {
        if (!initialized) {
            throw new IllegalStateException("The " + what + " did not initialize");
        }
    }
}
