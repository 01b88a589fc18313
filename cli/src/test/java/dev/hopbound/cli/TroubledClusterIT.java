package dev.hopbound.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.hopbound.broker.BrokerSetup;
import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.rocketmq.common.TopicConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Connections that close, masters that die and topics that cannot be read lead to no false verdict. */
@Tag("clusters")
class TroubledClusterIT {
    @TempDir
    Path saved;

    @Test
    void survivesAnIdleTimeoutAndOwnsUpToALostMaster() throws Exception {
        try (StockCluster cluster = Scene.quick("5.5.0")
                        .setting("serverChannelMaxIdleTimeSeconds", 2)
                        .broker("a", BrokerSetup::withReplica)
                        .start();
                Scene scene = new Scene(cluster, "troubled", saved)) {
            scene.send(scene.large("stuck"));
            scene.commit(0);
            Wait.until(
                    "the replica's copy",
                    () -> !cluster.broker()
                            .replica()
                            .storedMessages(scene.topic)
                            .isEmpty());
            scene.producer.shutdown();

            Run idle = scene.run(
                    "scan",
                    Samples.map(),
                    line -> {
                        if (line.startsWith("Watching")) {
                            int seen = cluster.broker().log().length();
                            Scene.await(
                                    "the broker to hang up",
                                    () -> cluster.broker().log().indexOf("IDLE exception", seen) >= 0);
                        }
                    },
                    "--watch",
                    "3");
            assertThat(idle.out).startsWith("STUCK: 1 of");
            assertThat(idle.err).doesNotContain("error");

            Run lost = scene.run(
                    "scan",
                    Samples.map(),
                    line -> {
                        if (line.startsWith("Watching")) {
                            cluster.broker().kill();
                        }
                    },
                    "--watch",
                    "1");
            assertThat(lost.out).startsWith("INCOMPLETE: 0 of");
            assertThat(lost.err).containsPattern("Whether the group \\S+ moves in .* is unknown");

            Wait.until(
                    "the scan to turn to the replica",
                    () -> Run.of("scan", "-n", cluster.nameServerAddress(), "-t", scene.topic)
                            .err
                            .contains("slaveReadEnable=true"));
        }
    }

    @Test
    void ownsUpToATopicThatItMayNotRead() throws Exception {
        try (StockCluster cluster = Scene.quick("5.5.0").start();
                Scene scene = new Scene(cluster, "readable", saved)) {
            scene.admin()
                    .createTopic(
                            cluster.broker().address(),
                            "TBW102",
                            new TopicConfig("write-only", 1, 1, 2),
                            Scene.TIMEOUT_MILLIS);
            Wait.until(
                    "the scan to own up to a topic that it may not read",
                    () -> Run.of("scan", "-n", cluster.nameServerAddress())
                            .err
                            .contains(
                                    "error: Topic write-only: its queues on broker-a, where its perm does not allow reading, were not read"));
        }
    }

    @Test
    void aMoveThatACrashUndoesIsNotCalledARescue() throws Exception {
        // The broker saves offsets ten seconds after it starts, and then not again in this test.
        try (StockCluster cluster = Scene.quick("5.5.0")
                        .setting("useServerSideResetOffset", false)
                        .setting("flushConsumerOffsetInterval", 600_000)
                        .start();
                Scene scene = new Scene(cluster, "crashed", saved)) {
            scene.stickOn(scene.large("stuck"), scene.small("after"));
            Path offsets = cluster.broker().home().resolve("store/config/consumerOffset.json");
            Wait.until("the broker to save offsets", () -> Files.exists(offsets));

            Run run = scene.apply(
                    line -> {
                        if (line.startsWith("Moved")) {
                            cluster.broker().kill();
                            assertDoesNotThrow(() -> cluster.broker().start());
                        }
                    },
                    "--timeout",
                    "120");

            assertThat(run.out).as(run.err).startsWith("STUCK").containsPattern("did not stay moved|not seen to last");
            assertThat(run.exitCode).isEqualTo(1);
            assertThat(scene.copies()).hasSize(1);
        }
    }

    @Test
    void aBrokerThatEnforcesTlsIsNotPassedOver() throws Exception {
        SelfSigned certificate = new SelfSigned(saved);
        try (StockCluster cluster = StockCluster.builder("5.5.0")
                .everyBroker(broker -> broker.jvmOption("-Dtls.server.mode=enforcing")
                        // Or it would speak TLS to the name server too, which has none.
                        .jvmOption("-Dtls.enable=false")
                        .jvmOption("-Dtls.test.mode.enable=false")
                        .jvmOption("-Dtls.server.certPath=" + certificate.pem)
                        .jvmOption("-Dtls.server.keyPath=" + certificate.key))
                .start()) {
            cluster.createTopic("secret", 1);

            Run run = Run.of("scan", "-n", cluster.nameServerAddress(), "-t", "secret");

            assertThat(run.err).contains("if it enforces TLS, add --tls");
            assertThat(run.exitCode).isEqualTo(2);
        }
    }
}
