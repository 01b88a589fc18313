package dev.hopbound.broker;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.common.BrokerConfig;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.namesrv.NamesrvConfig;
import org.apache.rocketmq.namesrv.NamesrvController;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;
import org.apache.rocketmq.store.config.MessageStoreConfig;

/**
 * A real name server and broker in this process, on free loopback ports and in a temporary folder. Settings are given by
 * name, so that the same class runs RocketMQ 4.7 to 5.5. Start it before any RocketMQ client class is loaded.
 */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final AtomicInteger CLIENTS = new AtomicInteger();

    private final Path home;
    private final NamesrvController nameServer;
    private final BrokerController broker;
    private final String nameServerAddress;

    private EmbeddedBroker(Path home) throws Exception {
        this.home = home;
        int nameServerPort = freePort();
        nameServerAddress = LOOPBACK + ":" + nameServerPort;
        nameServer = new NamesrvController(new NamesrvConfig(), serverConfig(nameServerPort));
        require(nameServer.initialize(), "name server");
        nameServer.start();

        Properties settings = brokerSettings(home, nameServerAddress);
        broker = new BrokerController(
                configured(new BrokerConfig(), settings),
                serverConfig(freeBrokerPort()),
                new NettyClientConfig(),
                configured(new MessageStoreConfig(), settings));
        require(broker.initialize(), "broker");
        broker.start();
    }

    public static EmbeddedBroker start() throws Exception {
        Path home = Files.createTempDirectory("hopbound-broker");
        // RocketMQ keeps its logs and configuration under the user's home.
        System.setProperty("user.home", home.toString());
        System.setProperty("rocketmq.client.rebalance.waitInterval", "500");
        return new EmbeddedBroker(home);
    }

    public String nameServerAddress() {
        return nameServerAddress;
    }

    /** Creates a topic and waits until the name server routes to it. */
    public void createTopic(String topic, int queues) throws InterruptedException {
        TopicConfig config = new TopicConfig(topic);
        config.setReadQueueNums(queues);
        config.setWriteQueueNums(queues);
        broker.getTopicConfigManager().updateTopicConfig(config);
        broker.registerBrokerAll(true, false, true);
        Wait.until("a route to " + topic, () -> hasRoute(topic));
    }

    /** Points a client at this broker, and makes it notice changes quickly. */
    public <T extends ClientConfig> T connect(T client) {
        client.setNamesrvAddr(nameServerAddress);
        client.setClientIP(LOOPBACK);
        client.setInstanceName("client-" + CLIENTS.incrementAndGet());
        client.setHeartbeatBrokerInterval(500);
        client.setPollNameServerInterval(500);
        client.setPersistConsumerOffsetInterval(200);
        return client;
    }

    /** Returns the offset that a group has committed, or -1. */
    public long committedOffset(String group, String topic, int queue) {
        return broker.getConsumerOffsetManager().queryOffset(group, topic, queue);
    }

    @Override
    public void close() throws IOException {
        broker.shutdown();
        nameServer.shutdown();
        try (Stream<Path> files = Files.walk(home)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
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

    private static Properties brokerSettings(Path home, String nameServerAddress) throws IOException {
        Properties settings = new Properties();
        settings.setProperty("brokerName", "embedded");
        // Left unset, these three would reach for a public address server and the machine's outside address.
        settings.setProperty("namesrvAddr", nameServerAddress);
        settings.setProperty("brokerIP1", LOOPBACK);
        settings.setProperty("brokerIP2", LOOPBACK);
        settings.setProperty("haListenPort", String.valueOf(freePort()));
        settings.setProperty("storePathRootDir", home.resolve("store").toString());
        settings.setProperty(
                "storePathCommitLog", home.resolve("store/commitlog").toString());
        settings.setProperty("mappedFileSizeCommitLog", String.valueOf(64 << 20));
        settings.setProperty("maxHashSlotNum", "10000");
        settings.setProperty("maxIndexNum", "400000");
        settings.setProperty("diskMaxUsedSpaceRatio", "95");
        settings.setProperty("waitTimeMillsInSendQueue", "5000");
        settings.setProperty("osPageCacheBusyTimeOutMills", "10000");
        settings.setProperty("messageDelayLevel", "0s " + String.join(" ", Collections.nCopies(17, "1s")));
        settings.setProperty("timerPrecisionMs", "100");
        return settings;
    }

    private static NettyServerConfig serverConfig(int port) {
        Properties settings = new Properties();
        settings.setProperty("listenPort", String.valueOf(port));
        settings.setProperty("bindAddress", LOOPBACK);
        return configured(new NettyServerConfig(), settings);
    }

    private static <T> T configured(T config, Properties settings) {
        MixAll.properties2Object(settings, config);
        return config;
    }

    /** The broker also listens two ports below its own. */
    private static int freeBrokerPort() throws IOException {
        for (int attempt = 0; ; attempt++) {
            int port = freePort();
            try {
                bind(port - 2);
                return port;
            } catch (IOException taken) {
                if (attempt == 20) {
                    throw taken;
                }
            }
        }
    }

    private static int freePort() throws IOException {
        return bind(0);
    }

    private static int bind(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static void require(boolean initialized, String what) {
        if (!initialized) {
            throw new IllegalStateException("The " + what + " did not initialize");
        }
    }
}
