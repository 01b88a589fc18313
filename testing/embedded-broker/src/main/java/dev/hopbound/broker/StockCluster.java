package dev.hopbound.broker;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.rocketmq.client.ClientConfig;

/**
 * A name server and stock brokers of any RocketMQ version, each in a process of its own on 127.0.0.1. They are started
 * by {@code NamesrvStartup} and {@code BrokerStartup} from a {@code broker.conf}, and end when this JVM does, however it
 * ends.
 *
 * <pre>{@code
 * try (StockCluster cluster = StockCluster.builder("4.9.7")
 *         .acl(Account.admin("operator", "operator-secret"),
 *                 Account.of("reader-1", "reader-secret").onTopic("orders", "SUB", "GET").onGroup("*", "SUB"))
 *         .everyBroker(broker -> broker.setting("slaveReadEnable", true).jar(plugIn))
 *         .broker("a", BrokerSetup::withReplica)
 *         .broker("b")
 *         .start()) {
 *     cluster.createTopic("orders", 4);
 *     DefaultMQProducer producer = cluster.connect(new DefaultMQProducer("shop"));
 *     // Start it and send, then:
 *     List<MessageExt> stored = cluster.broker("a").storedMessages("orders");
 *     String log = cluster.broker("a").replica().log();
 * }
 * }</pre>
 *
 * <p>The brokers have the small and quick settings of {@link EmbeddedBroker}: delay level 1 is no delay, and every other
 * is 1 s. A broker takes some seconds to start and none to end, so share a cluster between tests. The first use of a
 * version after a {@code clean} also runs the project's Maven wrapper, to find that version's jars. Clients are of
 * whichever version this JVM has.
 */
public final class StockCluster implements AutoCloseable {
    /** The versions that the project is tested on. */
    public static final List<String> VERSIONS =
            Collections.unmodifiableList(Arrays.asList("4.7.0", "4.9.7", "5.1.4", "5.5.0"));

    private final String version;
    private final TemporaryFolder folder = new TemporaryFolder();
    private final int nameServerPort = Ports.free().nameServer;
    private final List<StockBroker> masters = new CopyOnWriteArrayList<>();
    private final ServerProcess nameServer;

    private StockCluster(String version) throws IOException {
        this.version = version;
        Configs.setSystemProperties(folder.path);
        ServerHome home = new ServerHome(folder.path.resolve("namesrv"), version);
        nameServer = home.launchNameServer(nameServerPort);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "stock-cluster-cleanup"));
    }

    /** Begins a cluster of a RocketMQ version that Maven Central has, such as one of {@link #VERSIONS}. */
    public static Builder builder(String version) {
        return new Builder(version);
    }

    /** Reserves a port for one more server, with the next above it and the two below. */
    public static int freePort() throws IOException {
        return Ports.free().broker;
    }

    public String version() {
        return version;
    }

    public String nameServerAddress() {
        return Configs.LOOPBACK + ":" + nameServerPort;
    }

    /** Points a client at this cluster, and makes it notice changes quickly. */
    public <T extends ClientConfig> T connect(T client) {
        return EmbeddedBroker.connect(client, nameServerAddress());
    }

    /** Returns the first master. */
    public StockBroker broker() {
        return masters.get(0);
    }

    /** Returns the master of this name. */
    public StockBroker broker(String name) {
        return masters.stream()
                .filter(broker -> broker.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No broker is named " + name));
    }

    /** Creates a topic with this many queues on every broker. {@link StockBroker#createTopic} does it on one. */
    public void createTopic(String topic, int queues) {
        masters.forEach(broker -> broker.createTopic(topic, queues));
    }

    /** Kills the servers and removes their files. */
    @Override
    public void close() {
        masters.forEach(master -> master.group().forEach(StockBroker::kill));
        nameServer.kill();
        folder.delete();
    }

    /** All JVMs load at once, but a broker goes on only when the name server is there to register with. */
    private void startBrokers(Map<String, BrokerSetup> setups, List<Account> accounts) throws IOException {
        List<StockBroker> all = new ArrayList<>();
        for (Map.Entry<String, BrokerSetup> entry : setups.entrySet()) {
            StockBroker master = new StockBroker(
                    entry.getKey(), 0, entry.getValue(), accounts, folder.path, version, nameServerAddress());
            masters.add(master);
            all.addAll(master.group());
        }
        for (StockBroker broker : all) {
            broker.launch();
        }
        nameServer.ask(StockMain.START);
        all.forEach(StockBroker::awaitStart);
    }

    /** With no {@link #broker} named, the cluster has one, {@code broker-a}. */
    public static final class Builder {
        private final String version;
        private final Map<String, Consumer<BrokerSetup>> brokers = new LinkedHashMap<>();
        private final List<Account> accounts = new ArrayList<>();
        private Consumer<BrokerSetup> common = setup -> {};

        private Builder(String version) {
            this.version = version;
        }

        /** Adds a master. */
        public Builder broker(String name) {
            return broker(name, setup -> {});
        }

        /** Adds a master with a setup of its own, which is applied after that of {@link #everyBroker}. */
        public Builder broker(String name, Consumer<BrokerSetup> setup) {
            brokers.put(name, setup);
            return this;
        }

        public Builder everyBroker(Consumer<BrokerSetup> setup) {
            common = common.andThen(setup);
            return this;
        }

        /** Short for {@link BrokerSetup#setting} on every broker. */
        public Builder setting(String name, Object value) {
            return everyBroker(setup -> setup.setting(name, value));
        }

        /** Short for {@link BrokerSetup#jar} on every broker. */
        public Builder jar(Path jar) {
            return everyBroker(setup -> setup.jar(jar));
        }

        /**
         * Turns access control on, with these accounts: ACL 2.0 from RocketMQ 5.3, and ACL 1.0 before. Under 1.0 a
         * replica does not sign its requests, so it copies messages but not offsets or settings.
         */
        public Builder acl(Account... accounts) {
            this.accounts.addAll(Arrays.asList(accounts));
            return this;
        }

        /** Returns when every broker serves and the name server knows it. */
        public StockCluster start() throws IOException {
            if (brokers.isEmpty()) {
                broker("broker-a");
            }
            Map<String, BrokerSetup> setups = new LinkedHashMap<>();
            brokers.forEach((name, own) -> {
                BrokerSetup setup = new BrokerSetup();
                common.andThen(own).accept(setup);
                setups.put(name, setup);
            });
            StockCluster cluster = new StockCluster(version);
            try {
                cluster.startBrokers(setups, accounts);
                return cluster;
            } catch (IOException | RuntimeException e) {
                cluster.close();
                throw e;
            }
        }
    }
}
