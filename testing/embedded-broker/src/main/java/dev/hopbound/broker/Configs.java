package dev.hopbound.broker;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Properties;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;

/** RocketMQ's settings for a small, quick and quiet broker. They are given by name, as no version has them all. */
final class Configs {
    static final String LOOPBACK = "127.0.0.1";

    private final Properties settings = new Properties();

    Configs(Path folder, Ports ports) {
        set("brokerName", "embedded");
        // Left unset, these would reach for a public address server and the machine's outside address.
        set("namesrvAddr", LOOPBACK + ":" + ports.nameServer);
        set("brokerIP1", LOOPBACK);
        set("brokerIP2", LOOPBACK);
        set("bindAddress", LOOPBACK);
        set("haListenPort", ports.replication);

        set("storePathRootDir", folder.resolve("store"));
        set("storePathCommitLog", folder.resolve("store/commitlog"));
        set("mappedFileSizeCommitLog", 64 << 20);
        set("maxHashSlotNum", 10_000);
        set("maxIndexNum", 400_000);
        set("diskMaxUsedSpaceRatio", 95);

        // A busy machine must not look like a busy broker, which drops what has waited for a few seconds. No client
        // repeats a dropped oneway send, commit of a transaction, or request to retry a pop message.
        set("brokerFastFailureEnable", false);
        set("osPageCacheBusyTimeOutMills", 10_000);

        set("messageDelayLevel", "0s " + String.join(" ", Collections.nCopies(17, "1s")));
        set("timerPrecisionMs", 100);
        // Each flush compares the 39 MB of the timer wheel byte by byte, by default once a second. Without it, a broker
        // that is stopped in order loses nothing, and one that is killed delivers its timers again.
        set("timerFlushIntervalMs", 86_400_000);
        set("transactionTimeOut", 500);
        set("transactionCheckInterval", 500);
        // A check counts even before the producer's first heartbeat, and the last one discards the message.
        set("transactionCheckMax", 120);
        // One interval after its last transaction, a RocketMQ 5 broker spins on a whole core. So the interval never
        // ends, and each outcome fills a batch.
        set("transactionOpBatchInterval", 86_400_000);
        set("transactionOpMsgMaxSize", 1);
        set("reviveQueueNum", 1);
        set("traceTopicEnable", true);
    }

    /** RocketMQ reads most of these once, as its classes load. */
    static void setSystemProperties(Path folder) {
        Properties system = System.getProperties();
        // Broadcast offsets and RocksDB's log go under the user's home.
        system.setProperty("user.home", folder.toString());
        system.putIfAbsent("rocketmq.client.rebalance.waitInterval", "500");
        // Without it the name server takes the broker for an ancient one, and misreads its topics.
        system.putIfAbsent("rocketmq.remoting.version", String.valueOf(MQVersion.CURRENT_VERSION));
        // One slow heartbeat would close the connection, and the client would send what was under way again.
        system.putIfAbsent("com.rocketmq.remoting.client.closeSocketIfTimeout", "false");
        // Each server would spend seconds on making itself a certificate.
        system.putIfAbsent("tls.server.mode", "disabled");
        if (Configs.class.getResource("/rmq.client.logback.xml") == null) {
            // RocketMQ 4 logs to the application's Logback, which prints everything unless told otherwise.
            system.putIfAbsent("rocketmq.client.logUseSlf4j", "true");
            system.putIfAbsent("logback.configurationFile", "rmq.logback.xml");
        }
    }

    /** On a busy machine the name server can take longer than the default three seconds. */
    static void bePatient(Object client) {
        Properties settings = new Properties();
        settings.setProperty("mqClientApiTimeout", "20000");
        MixAll.properties2Object(settings, client);
    }

    <T> T applyTo(T config) {
        MixAll.properties2Object(settings, config);
        return config;
    }

    Properties toProperties() {
        Properties copy = new Properties();
        copy.putAll(settings);
        return copy;
    }

    NettyServerConfig server(int port) {
        NettyServerConfig config = applyTo(new NettyServerConfig());
        config.setListenPort(port);
        return config;
    }

    private void set(String name, Object value) {
        settings.setProperty(name, value.toString());
    }
}
