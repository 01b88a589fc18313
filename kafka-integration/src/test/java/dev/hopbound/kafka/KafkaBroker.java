package dev.hopbound.kafka;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** A real one-node KRaft broker in this JVM, on 127.0.0.1. It makes a topic when one is first used. */
final class KafkaBroker implements AutoCloseable {
    final String address;

    private final KafkaRaftServer server;

    KafkaBroker(Path home) throws IOException {
        String controller;
        try (ServerSocket one = freePort();
                ServerSocket another = freePort()) {
            address = "127.0.0.1:" + one.getLocalPort();
            controller = "127.0.0.1:" + another.getLocalPort();
        }
        Properties config = new Properties();
        config.setProperty("process.roles", "broker,controller");
        config.setProperty("node.id", "1");
        config.setProperty("controller.quorum.voters", "1@" + controller);
        config.setProperty("controller.listener.names", "CONTROLLER");
        config.setProperty("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        config.setProperty("log.dirs", home.resolve("data").toString());
        config.setProperty("log.cleaner.dedupe.buffer.size", String.valueOf(4 << 20));
        config.setProperty("offsets.topic.replication.factor", "1");
        config.setProperty("offsets.topic.num.partitions", "1");
        config.setProperty("group.initial.rebalance.delay.ms", "0");
        // A busy machine must not get the only broker fenced.
        config.setProperty("broker.session.timeout.ms", "120000");
        config.setProperty("controlled.shutdown.enable", "false");
        format(config, home.resolve("server.properties"));
        server = new KafkaRaftServer(KafkaConfig.fromProps(config), Time.SYSTEM);
        server.startup();
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static void format(Properties config, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            config.store(out, null);
        }
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        String[] arguments = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
        if (StorageTool.execute(arguments, new PrintStream(output, true, "UTF-8")) != 0) {
            throw new IOException("Could not format the broker's storage: " + output.toString("UTF-8"));
        }
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }
}
