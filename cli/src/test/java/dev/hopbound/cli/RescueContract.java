package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.hopbound.broker.StockBroker;
import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The main cases of scan and rescue, which hold on every version of RocketMQ. They mostly wait, so they run side by side. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.CONCURRENT)
abstract class RescueContract {
    StockCluster cluster;

    abstract String version();

    @BeforeAll
    void startCluster() throws IOException {
        cluster = Scene.quick(version())
                .setting("registerNameServerPeriod", 10_000)
                .broker("a")
                .broker("b")
                .start();
    }

    @AfterAll
    void stopCluster() {
        cluster.close();
    }

    @Test
    void noneOfTwentyThousandFinishedMessagesComesAgain(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "behind", saved)) {
            scene.send(scene.large("stuck"));
            scene.sendSmall("behind-", 20_000);
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            // Or it would pause after every pull.
            consumer.setConsumeConcurrentlyMaxSpan(30_000);
            consumer.start();
            scene.awaitStuck("stuck", 0);
            scene.awaitProcessed(20_000);

            JsonObject plan = free(scene).first("stuck");

            assertThat(plan.get("mayBeSeenAgain").getAsInt()).isZero();
            assertThat(plan.get("needsStop").getAsBoolean()).isEqualTo(version().matches("4\\..*|5\\.[01]\\..*"));
            scene.assertEachProcessedOnce(20_001);
        }
    }

    @Test
    void eightStuckInOneQueueAreFreedAtOnceAsTheDryRunSaid(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "eight", saved)) {
            for (int i = 0; i < 8; i++) {
                scene.send(scene.large("stuck-" + i));
                scene.sendSmall("behind-" + i + "-", 225);
            }
            scene.startConsumer();
            scene.awaitStuck("stuck-7", 0);
            scene.awaitProcessed(1_800);

            Run dry = scene.rescue();

            assertThat(dry.out)
                    .as(dry.err)
                    .startsWith("STUCK")
                    .contains(
                            "PLANNED: topic eight, broker a, queue 0, offset 0",
                            "keys stuck-7",
                            "save 8 originals",
                            "offset to 1808")
                    .containsPattern("Seen again +none")
                    .containsPattern("32,\\d{3} bytes, and \\d{3} in the copy, which compacts rpcId")
                    .doesNotContain("body of");
            assertThat(dry.exitCode).isEqualTo(1);
            assertThat(dry.next()).contains("--apply");
            assertThat(scene.committed()).isZero();
            assertThat(scene.copies()).isEmpty();
            assertThat(saved).isEmptyDirectory();

            free(scene);
            scene.assertEachProcessedOnce(1_808);
        }
    }

    @Test
    void theGroupGetsTheWholeMessageAndNoOtherGroupACopy(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "whole", saved)) {
            Message stuck = scene.elaborate("stuck");
            scene.send(Scene.filled(stuck, "rpcId"), scene.small("after"));
            List<String> seenByOthers = scene.startOtherGroup();
            scene.startConsumer();
            scene.awaitStuck("stuck", 0);

            Run run = free(scene);

            assertThat(scene.awaitWholeCopyOf(stuck).getUserProperty("rpcId")).hasSizeLessThan(49);
            Wait.until("the group to reach the end", () -> scene.committed() == 2);
            Wait.until("the other group", () -> seenByOthers.size() >= 2);
            assertThat(cluster.broker().storedMessages(scene.topic)).hasSize(2);
            assertThat(seenByOthers).containsExactlyInAnyOrder("stuck", "after");

            Path file =
                    Paths.get(run.first("stuck").getAsJsonArray("saved").get(0).getAsString());
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
            String record = JsonParser.parseString(new String(Files.readAllBytes(file), UTF_8))
                    .getAsJsonObject()
                    .get("recordBase64")
                    .getAsString();
            assertThat(Base64.getDecoder().decode(record))
                    .isEqualTo(cluster.broker().storedRecords(scene.topic).get(0));
            assertThat(Run.of("inspect", file.toString()).out).containsPattern("^(NEAR|OVER) LIMIT");

            Wait.until("the retry to be committed", () -> scene.scan().exitCode == 0);
            assertThat(scene.rescue("--apply").out).startsWith("OK");
            assertThat(scene.copies()).hasSize(1);
        }
    }

    @Test
    void freesSeveralQueuesOnTwoBrokersAndTouchesNoOther(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "several", saved)) {
            StockBroker a = cluster.broker("a");
            StockBroker b = cluster.broker("b");
            scene.send(a, 0, scene.small("a0"), scene.large("first"), scene.large("second"), scene.small("a3"));
            scene.send(a, 1, scene.small("healthy"));
            scene.send(b, 1, scene.large("third"), scene.small("b1"));
            scene.startConsumer();
            scene.awaitStuck(a, 0, "first", 1);
            scene.awaitStuck(b, 1, "third", 0);
            Wait.until("the healthy queue", () -> scene.committed(a, 1) == 1);

            assertThat(free(scene).json().getAsJsonArray("stuck")).hasSize(2);

            for (String key : Arrays.asList("first", "second", "third", "a3", "b1")) {
                scene.awaitProcessed(key);
            }
            Wait.until("both queues to drain", () -> scene.committed() == 4 && scene.committed(b, 1) == 2);
            scene.assertEachProcessedOnce(7);
            assertThat(scene.copies()).extracting(MessageExt::getKeys).containsExactly("first", "second");
        }
    }

    @Test
    void anOrderedGroupIsFoundInsideItsListAndNeedsTheFlagAlsoOnceStopped(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "ordered", saved)) {
            scene.send(scene.small("before"), scene.large("stuck"), scene.small("after"));
            scene.orderlyConsumer(3).start();
            scene.awaitStuck("stuck", 0);

            JsonObject found =
                    scene.untilSizeIsBlamed(() -> scene.scan("--json")).first("stuck");
            assertThat(found.get("offset").getAsInt()).isEqualTo(1);
            assertThat(found.get("cause").getAsString()).isEqualTo("size");

            Run refused = scene.apply();
            assertThat(refused.out).as(refused.err).contains("REFUSED", "The group is ordered", "--allow-reorder");
            scene.stopConsumers();
            Run printed = Run.of(refused.next());
            assertThat(printed.out).contains("REFUSED", "Start its consumers");
            assertThat(printed.exitCode).isEqualTo(1);
            assertThat(scene.copies()).isEmpty();

            scene.failedKeys.clear();
            scene.orderlyConsumer(3).start();
            scene.awaitStuck("stuck", 0);
            assertThat(refused.out).contains("Next: if you accept that the copy comes after later messages");
            Run run = scene.follow(refused);
            assertThat(run.exitCode).as("%s", run).isZero();
            assertThat(scene.copies()).extracting(MessageExt::getKeys).containsExactly("before", "stuck");
            scene.orderlyConsumer(3).start();
            scene.assertEachProcessedOnce(3);
        }
    }

    @Test
    void aScanFindsTheGroupByItselfBehindHealthyMessages(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "unnamed", saved)) {
            scene.send(scene.large("stuck"));
            scene.sendSmall("healthy-", 40);
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.start();
            scene.awaitStuck("stuck", 0);

            Run run = scene.untilSizeIsBlamed(
                    () -> Run.of("scan", "--namesrv", cluster.nameServerAddress(), "--watch", "1"));

            assertThat(run.out)
                    .as(run.err)
                    .startsWith("STUCK")
                    .containsSubsequence(
                            "Group " + scene.group + ", topic unnamed, broker a, queue 0, offset 0",
                            consumer.buildMQClientId(),
                            "too large");
            assertThat(run.exitCode).isEqualTo(1);
        }
    }

    @Test
    void aScanSeesTheNewestMessagesAfterRefusedSends(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "refusals", saved)) {
            scene.send(scene.small("before"));
            for (int i = 0; i < 20; i++) {
                // The request is within the limit, and what the broker adds takes it over.
                assertThatThrownBy(() -> scene.send(Scene.filled(scene.small("refused"), "rpcId", 32_712)))
                        .hasMessageContaining("CODE: 13");
            }
            scene.producer.send(scene.large("stuck"), scene.queue(cluster.broker(), 0));
            scene.startConsumer();
            Wait.until("the listener to fail", () -> scene.failedKeys.contains("stuck"));

            Run run = Run.of("scan", "--namesrv", cluster.nameServerAddress(), "--topic", scene.topic, "--watch", "1");

            assertThat(run.out).as(run.err).contains("AT RISK: 1 of 1 topic");
            assertThat(run.exitCode).isEqualTo(1);
            if (version().equals("5.0.0")) {
                assertThat(scene.apply().out).contains("REFUSED", "ahead of their places");
            }
        }
    }

    @Test
    void aFailedPopMessageIsFoundAndComesOnce(@TempDir Path saved) throws Exception {
        assumeTrue(version().startsWith("5."), "RocketMQ 4 has no pop");
        try (Scene scene = new Scene(cluster, "pop", saved)) {
            // An offset left from its time as a push consumer must not attract the copy.
            scene.commitRetries();
            scene.sendAtLimit("stuck");
            Scene.commit(scene.producer, scene.group, scene.queue(cluster.broker(), 1), 1);
            scene.popOne(1_000);
            Wait.until("the scan to find it", () -> scene.scan().out.contains("popped and failed"));
            Wait.until("the pop retry topic's route", () -> scene.rescue().out.contains("PLANNED"));

            Run run = scene.apply();

            assertThat(run.exitCode).as("%s", run).isZero();
            assertThat(scene.popOne(600_000).getKeys()).isEqualTo("stuck");
            Run second = scene.apply();
            assertThat(second.out).as(second.err).startsWith("OK");
            assertThat(cluster.broker().storedMessages(scene.popRetryTopic())).hasSize(1);
        }
    }

    /** Does as the tool says, which may be to stop the consumers and start them again. */
    static Run free(Scene scene, String... options) throws Exception {
        Run run = scene.apply(
                Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new));
        assertThat(run.exitCode).as("%s", run).isZero();
        scene.resume();
        return run;
    }
}
